#include "baselines/verdict/levels/series_fit.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <list>
#include <memory>

#include "baselines/verdict/levels/replay.hpp"
#include "tests/simulation/life_script.hpp"

namespace perfcheck {
namespace {

struct night {
  night(double relative_time, std::uint32_t on_card = 0, std::uint16_t on_setup = 0)
      : time(relative_time), card(on_card), setup(on_setup) {}
  double time;
  std::uint32_t card;
  std::uint16_t setup;
};

// One series, night by night.
class nights {
 public:
  explicit nights(case_kind kind = case_kind::device, std::uint16_t rounds = 10)
      : kind_(kind), rounds_(rounds) {
    question_.rule.alarm_tail = alarm_tail_among(20);
  }

  series_finding add(double time, std::uint32_t card = 0, std::uint16_t setup = 0) {
    runs_.push_back({.score = metric_scale{}.score_of(1e5 * time),
                     .round_deviation = rounds_ > 1 ? deviation : 0,
                     .run = static_cast<std::uint32_t>(runs_.size()),
                     .series = setup,
                     .card = card,
                     .setup = setup,
                     .rounds = rounds_,
                     .kind = kind_});
    add_code_of(runs_.back().run);
    for (auto& [score_of, times] : other_cases_) {
      times.push_back(runs_.back());
      times.back().score = score_of(runs_.back());
    }
    return runs_.size() < 2 ? series_finding{} : judge_candidate(question());
  }
  // A letter for each: red, blocked or green.
  std::string add_all(std::initializer_list<night> all) {
    std::string letters;
    for (const auto& [time, card, setup] : all) {
      const series_finding finding = add(time, card, setup);
      letters += finding.accepted_by ? 'g' : "ggbr"[static_cast<int>(finding.assessed.stands)];
    }
    return letters;
  }
  void add_quiet(int count) {
    while (count-- > 0) add(1 + 0.001 * (count % 3));
  }
  void accept(double factor) {
    question_.allowances.push_back({std::log(factor), 0, static_cast<std::uint32_t>(runs_.size())});
  }
  series_question& question() {
    question_.runs = runs_;
    question_.history_size = runs_.size() - 1;
    return question_;
  }

  // From now on, each set-up stands for a timing method and not for a driver.
  void tell_methods_apart() { question_.methods = methods_; }

  // Call it before the first night.
  void add_other_case(std::function<double(const observation&)> score_of) {
    if (other_cases_.empty()) {
      suite_->add_case(other_cases_.emplace_back(other_case{&observation::score}).times);
    }
    suite_->add_case(other_cases_.emplace_back(other_case{std::move(score_of)}).times);
  }
  // One whose score goes by the set-up alone.
  void add_other_case_at(double second_setup, double third_setup = 0) {
    add_other_case([=](const observation& run) {
      return std::array{0.0, second_setup, third_setup}.at(run.setup);
    });
  }

  float deviation = 0.002F;
  // What the next nights have in common with the one before each.
  sameness code = sameness::nothing;

 private:
  struct other_case {
    std::function<double(const observation&)> score_of;
    std::vector<observation> times;
  };

  void add_code_of(std::uint32_t run) {
    if (code == sameness::nothing) checkout_ = std::to_string(run);
    run_details details{.binaries = {{"bench", checkout_}}};
    if (code != sameness::binaries) details.inputs = {{.checkout = checkout_}};
    code_->add_run(std::move(details));
  }

  case_kind kind_;
  std::uint16_t rounds_;

  std::array<std::uint32_t, 3> methods_{0, 1, 2};
  std::vector<observation> runs_;
  std::string checkout_;
  std::list<other_case> other_cases_;  // the first mirrors this series, as a suite has it too
  std::unique_ptr<code_history> code_ = std::make_unique<code_history>();
  std::unique_ptr<suite_history> suite_ = std::make_unique<suite_history>();
  series_question question_{.code = *code_, .suite = *suite_};
};

TEST(series_fit, its_interval_holds_the_true_change_in_95_of_100_nights) {
  for (const std::uint32_t cards : {1U, 4U, 1000U}) {
    int covered = 0;
    for (std::uint64_t seed = 0; seed < 400; ++seed) {
      simulation::dice luck{seed};
      nights series;
      series.deviation = 0.01F;
      const auto add = [&](double level, std::uint32_t number) {
        const double offset = 0.008 * simulation::dice{seed, number % cards}.normal();
        return series.add(std::exp(level + offset + 0.01 / std::sqrt(10) * luck.normal()),
                          number % cards);
      };
      for (std::uint32_t number = 0; number < 12; ++number) add(0, number);
      const assessment found = add(0.2, 12).assessed;
      covered += std::abs(found.difference - 0.2) <= found.half_interval ? 1 : 0;
    }
    EXPECT_GE(covered, 372) << cards;
    EXPECT_LE(covered, 397) << cards;
  }
}

TEST(series_fit, steps_never_become_noise) {
  for (const case_kind kind : {case_kind::device, case_kind::host, case_kind::gpu}) {
    nights young{kind};
    EXPECT_EQ(young.add_all({1, 1.2, 1.4, 1.6, 1.8, 2, 2, 2}), "grrrrrrr");
    nights busy{kind};
    busy.add_quiet(10);
    for (int revert = 0; revert < 8; ++revert) EXPECT_EQ(busy.add_all({1.3, 1, 1}), "rgg");
    EXPECT_EQ(busy.add_all({1.1, 1.1, 1.1}), "rrr");
  }
}

TEST(series_fit, among_spikes_of_single_values_a_lasting_shift_is_red_on_its_second_night) {
  nights series{case_kind::host, 1};
  series.add_quiet(30);
  series.add_all({1.3, 1, 1, 1.3, 1, 1});
  EXPECT_EQ(series.add_all({1.3, 1, 1.3, 1.3, 1.3}), "bgbrr");
}

TEST(series_fit, only_the_same_executables_can_show_a_kernels_large_spikes_to_be_noise) {
  for (const bool are_same : {false, true}) {
    nights series;
    series.code = are_same ? sameness::binaries : sameness::nothing;
    for (int number = 0; number < 30; ++number)
      series.add(std::array{1.0, 1.12, 1.0, 1.001, 1.002}[number % 5]);
    EXPECT_EQ(series.add_all({1.12}), are_same ? "g" : "r");
  }
}

TEST(series_fit, a_small_step_that_a_new_card_hid_shows_on_an_old_one_and_then_on_all) {
  nights series;
  series.add_quiet(10);
  EXPECT_EQ(series.add_all({{1.025, 1}, {1.025, 1}}), "gg");
  EXPECT_EQ(series.add_all({{1.025, 0}}), "r");
  EXPECT_EQ(series.add_all({{1.025, 1}, {1.025, 1}}).find('g'), std::string::npos);
  EXPECT_EQ(series.add_all({{1, 0}, {1, 1}, {1, 1}}), "ggg");
}

TEST(series_fit, a_kernel_that_read_far_slower_on_a_new_card_is_never_learnt_as_that_card) {
  nights series;
  series.add_quiet(5);
  EXPECT_EQ(series.add_all({{1.08, 1}, {1, 0}, {1.08, 1}, {1.08, 1}}), "bgbb");
}

TEST(series_fit, a_transfer_on_a_slower_host_is_learnt_once_the_old_host_vouches_for_the_code) {
  nights series{case_kind::transfer};
  series.add_quiet(5);
  EXPECT_EQ(series.add_all({{1.4, 1}, {1.4, 1}, {1, 0}, {1.4, 1}, {1.8, 1}}), "bbggr");
}

TEST(series_fit, two_drivers_in_one_fleet_keep_their_own_levels) {
  nights series;
  series.add_quiet(5);
  EXPECT_EQ(series.add_all({{0.8, 0, 1}, {0.8, 0, 1}, {1, 0, 0}}), "ggg");
  EXPECT_EQ(series.add_all({{0.88, 0, 1}, {1.1, 0, 0}}), "rr");
}

TEST(series_fit, a_lucky_first_night_on_a_driver_is_not_agreed_but_a_second_fast_one_is) {
  nights lucky;
  lucky.add_quiet(8);
  EXPECT_EQ(lucky.add_all({{0.98, 0, 1}, {1, 0, 1}, {1, 0, 1}, 1, {1.1, 0, 1}}), "ggggr");
  nights faster;
  faster.add_quiet(8);
  EXPECT_EQ(faster.add_all({{0.96, 0, 1}, {0.96, 0, 1}, {1, 0, 1}}), "ggr");
}

TEST(series_fit, a_somewhat_faster_card_does_not_turn_the_others_red) {
  nights series;
  series.add_quiet(6);
  EXPECT_EQ(series.add_all({{0.96, 1}, {0.96, 1}, 1, 1, {0.96, 1}, {1.056, 1}}), "gggggr");
}

TEST(series_fit, a_driver_that_returns_after_many_cards_keeps_its_offset) {
  nights series;
  series.add(1);
  for (std::uint32_t card = 1; card <= 26; ++card) series.add(1, card, 1);
  EXPECT_EQ(series.add_all({{1.3, 27, 0}}), "r");
}

TEST(series_fit, a_generous_acceptance_of_an_open_step_does_not_cover_the_next) {
  nights series;
  series.add_quiet(6);
  series.add(1.12);
  series.accept(1.5);
  EXPECT_EQ(series.add_all({1.3}), "r");
}

TEST(series_fit, reverted_steps_of_a_count_do_not_widen_its_margin) {
  nights series{case_kind::gpu};
  series.deviation = 0;
  series.question().rule.is_exact = true;
  for (int i = 0; i < 6; ++i) series.add_all({1, 1, 1.3});
  EXPECT_EQ(series.add_all({1, 1.03, 1.03}), "grr");
}

TEST(series_fit, an_acceptance_covers_the_open_step_and_not_the_one_that_comes_with_it) {
  nights series;
  series.add_all({1, 1, 1.2});
  series.accept(1.45);
  EXPECT_NEAR(series.add(1.32).assessed.difference, std::log(1.1), 1e-6);
  EXPECT_EQ(series.add_all({1.32, 1.2}), "rg");
}

TEST(series_fit, pairs_show_a_step_on_top_of_an_accepted_one_behind_a_faster_driver) {
  nights series;
  series.add_all({1, 1, 1, 1.5});
  series.accept(1.5);
  const std::vector<std::uint32_t> commits{0, 1, 2, 3, 4};
  const std::vector<paired_observation> pairs{
      {.run = 4,
       .baseline_commit = 2,
       .found = {10, {std::log(1.65), 0.001, 9}, 0.8e5, 0.8e5 * 1.65},
       .is_on_runs_card = true}};
  series.question().commits = commits;
  series.question().pairs = pairs;
  const assessment found = series.add(0.8 * 1.65, 0, 1).assessed;
  EXPECT_EQ(found.stands, standing::slower);
  EXPECT_NEAR(found.difference, std::log(1.1), 1e-3);
}

TEST(series_fit, pairs_against_the_run_before_keep_an_acceptance_from_a_second_step) {
  nights series;
  series.add_all({1, 1, 1, 1.5});
  series.accept(1.5);
  const std::vector<std::uint32_t> commits{0, 1, 2, 3, 4};
  const std::vector<paired_observation> pairs{
      {.run = 4,
       .baseline_commit = 3,
       .found = {10, {std::log(1.1), 0.001, 9}, 0.8e5 * 1.5, 0.8e5 * 1.65},
       .is_on_runs_card = true}};
  series.question().commits = commits;
  series.question().pairs = pairs;
  const series_finding finding = series.add(0.8 * 1.65, 0, 1);
  EXPECT_FALSE(finding.accepted_by);
  EXPECT_EQ(finding.assessed.stands, standing::slower);
  EXPECT_NEAR(finding.assessed.difference, std::log(1.1), 1e-3);
}

TEST(series_fit, a_small_accepted_step_stays_accepted_though_the_next_card_hides_it) {
  nights series;
  for (int i = 0; i < 4; ++i) series.add_all({{1, 0}, {1, 1}});
  EXPECT_EQ(series.add_all({{1.02, 0}}), "r");
  series.accept(1.02);
  EXPECT_EQ(series.add_all({{1, 1}, {1.02, 0}, {1.02, 0}, {1.06, 0}}), "gggr");
}

TEST(series_fit, an_open_regression_that_no_card_bears_out_lapses_only_if_it_is_small) {
  nights series;
  series.add_quiet(10);
  EXPECT_EQ(series.add_all({1.015, 1.015}), "rr");
  std::string letters;
  for (std::uint32_t card = 1; card <= 6; ++card) letters += series.add_all({{1.015, card}});
  EXPECT_EQ(letters, "bbbbgg");
  EXPECT_EQ(series.add_all({1.015, 1.06}), "rr");
  for (std::uint32_t card = 7; card <= 14; ++card) EXPECT_NE(series.add_all({{1.06, card}}), "g");
}

TEST(series_fit, a_slower_driver_is_accepted_for_those_that_showed_it_too) {
  nights series;
  series.add_quiet(6);
  EXPECT_EQ(series.add_all({{1.2, 0, 1}, 1, {1.2, 0, 2}, {1.2, 0, 1}}), "bgbb");
  series.accept(1.2);
  EXPECT_EQ(series.add_all({1, {1.2, 0, 2}, {1.2, 0, 1}, {1.32, 0, 2}}), "gggr");
}

TEST(series_fit, what_was_accepted_for_a_driver_leaves_no_room_for_another_step) {
  nights series;
  series.add_quiet(6);
  EXPECT_EQ(series.add_all({{2, 0, 1}}), "b");
  series.accept(2);
  EXPECT_EQ(series.add_all({1, {1.5, 0, 1}}), "gb");
}

TEST(series_fit, a_step_that_came_with_a_driver_is_accepted_once_for_the_old_driver_too) {
  nights series;
  series.add_quiet(6);
  EXPECT_EQ(series.add_all({{1.15, 0, 1}}), "b");
  series.accept(1.15);
  EXPECT_EQ(series.add_all({{1.15, 0, 1}, 1.15, 1.15, {1.15, 0, 1}}), "gggg");
  EXPECT_EQ(series.add_all({{1.3225, 0, 1}, 1.3225}), "rr");
}

TEST(series_fit, the_revert_of_a_step_that_came_with_a_driver_holds_on_the_old_driver_too) {
  nights series;
  series.add_quiet(6);
  EXPECT_EQ(series.add_all({{1.15, 0, 1}}), "b");
  series.accept(1.15);
  EXPECT_EQ(series.add_all({{1.15, 0, 1}, {1, 0, 1}, {1, 0, 1}, 1, 1, 1.15}), "gggggr");
}

TEST(series_fit, a_step_that_is_red_on_the_old_driver_does_not_undo_the_new_ones_acceptance) {
  nights series;
  series.add_quiet(6);
  EXPECT_EQ(series.add_all({{1.5 * 1.1, 0, 1}}), "b");
  series.accept(1.5 * 1.1);
  EXPECT_EQ(series.add_all({{1.5 * 1.1, 0, 1}, 1.1, {1.5 * 1.1, 0, 1}}), "grg");
}

// Each other case has one of `gaps` with the second set-up.
nights with_open_regression(std::initializer_list<double> gaps = {},
                            sameness code = sameness::nothing) {
  nights series;
  for (const double gap : gaps) series.add_other_case_at(gap);
  series.add_quiet(6);
  series.add_all({1.2, 1.2});
  series.code = code;
  return series;
}

TEST(series_fit, a_gain_with_a_driver_is_a_fix_only_if_the_healthy_cases_say_so) {
  const double gain = std::log(1 / 1.2);
  const auto after = [](nights series, double time) {
    return series.add_all({{time, 0, 1}, {time, 0, 1}});
  };
  EXPECT_EQ(after(with_open_regression(), 1), "bb");
  EXPECT_EQ(after(with_open_regression({gain}), 1), "bb");
  EXPECT_EQ(after(with_open_regression({gain}), 1 / 1.2), "gg");
  EXPECT_EQ(after(with_open_regression({0.0}), 1), "gg");
  EXPECT_EQ(after(with_open_regression({0.8 * gain, 0}), 1), "bb");
  EXPECT_EQ(after(with_open_regression({0.0}), 1.1), "rr");
  EXPECT_EQ(after(with_open_regression({0.0}, sameness::inputs), 1), "rr");
}

TEST(series_fit, an_older_driver_settles_what_a_newer_one_left_open) {
  nights fixed = with_open_regression();
  EXPECT_EQ(fixed.add_all({{1, 0, 1}, 1, {1, 0, 1}, {1.1, 0, 1}}), "bggr");
  nights slow = with_open_regression();
  EXPECT_EQ(slow.add_all({{1, 0, 1}, 1.2, {1, 0, 1}}), "brb");
}

TEST(series_fit, a_gain_that_an_older_driver_shows_too_is_agreed_once) {
  nights series;
  series.add_quiet(6);
  EXPECT_EQ(series.add_all({{0.2, 0, 1}, 0.2, {0.4, 0, 1}, 0.4, 0.2}), "ggrrg");
}

TEST(series_fit, a_slower_method_may_hide_a_fix) {
  for (const double time : {1.2, 2.0}) {
    nights series = with_open_regression({0.0});
    series.tell_methods_apart();
    EXPECT_EQ(series.add_all({{time, 0, 1}, {time, 0, 1}}), time == 1.2 ? "rr" : "bb");
  }
}

TEST(series_fit, a_case_that_gains_far_less_than_all_others_is_not_passed) {
  for (const double time : {0.8, 0.92}) {
    nights series;
    for (const double other : {0.79, 0.8, 0.81}) series.add_other_case_at(std::log(other));
    series.add_quiet(6);
    EXPECT_EQ(series.add_all({{time, 0, 1}, {time, 0, 1}}), time == 0.8 ? "gg" : "bb");
  }
}

TEST(series_fit, a_step_is_the_machines_only_under_the_same_inputs) {
  for (const sameness code : {sameness::binaries, sameness::inputs}) {
    nights series;
    series.code = code;
    series.add_quiet(10);
    EXPECT_EQ(series.add_all({1.2, 1.2, 1, 1}), code == sameness::inputs ? "bbgg" : "rrgg");
  }
}

TEST(series_fit, a_faster_machine_neither_fixes_a_regression_nor_sets_a_level) {
  nights open;
  for (int other = 0; other < 3; ++other)
    open.add_other_case([](const observation& run) { return run.run == 8 ? -0.18 : 0.0; });
  open.add_quiet(6);
  EXPECT_NE(open.add_all({1.2}), "g");
  open.code = sameness::inputs;
  EXPECT_EQ(open.add_all({1.2, 1, 1, 1, 1.2, 1.2}).find('g'), std::string::npos);

  nights healthy;
  healthy.code = sameness::inputs;
  healthy.add_quiet(6);
  EXPECT_EQ(healthy.add_all({0.85, 0.85, 0.85, 1, 1, 1}), "gggbgg");
}

TEST(series_fit, a_driver_takes_back_only_a_slowdown_that_it_could_have_caused) {
  const double size = std::log(1.12);
  const auto among = [](double first, double second) {
    nights series;
    for (int other = 0; other < 3; ++other) series.add_other_case_at(first, first + second);
    series.add_quiet(6);
    series.add(1.12, 0, 1);
    return series;
  };
  EXPECT_EQ(among(size, -size).add_all({{1, 0, 2}, {1, 0, 2}}), "gg");
  EXPECT_EQ(among(0, -size).add_all({{1, 0, 2}, {1, 0, 2}}), "bb");
  EXPECT_EQ(among(size, -size).add_all({{1.12, 0, 2}, {1, 0, 2}, {1, 0, 2}}), "bgg");
}

TEST(series_fit, scattered_rounds_hide_no_large_slowdown_of_a_kernel) {
  nights series;
  series.add_quiet(10);
  series.deviation = 0.9F;
  EXPECT_NE(series.add_all({1.5}), "g");
  series.deviation = 0.002F;
  EXPECT_EQ(series.add_all({1, 1.15}), "gr");
}

TEST(series_fit, a_drift_is_the_machines_only_under_the_same_code) {
  for (const sameness code : {sameness::nothing, sameness::binaries}) {
    nights series;
    series.code = code;
    std::string letters;
    for (int night = 0; night < 60; ++night) letters += series.add_all({1 + 0.0005 * night});
    EXPECT_EQ(letters == std::string(60, 'g'), code == sameness::binaries) << letters;
  }
}

TEST(series_fit, an_interval_above_five_percent_never_passes) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    simulation::dice luck{seed};
    nights series{luck.chance(0.5) ? case_kind::transfer : case_kind::device,
                  luck.chance(0.3) ? std::uint16_t{1} : std::uint16_t{6}};
    series.deviation = static_cast<float>(luck.between(0, 0.3));
    series.question().rule.suite.noisy_cases = luck.below(50);
    series.add(1);
    for (auto night = luck.below(8); night > 0; --night) series.add(1 + 0.05 * luck.normal());
    const assessment found = series.add(luck.between(1, 2), luck.below(2)).assessed;
    EXPECT_TRUE(found.is_slow() || found.difference - found.half_interval <= std::log(1.05))
        << seed;
  }
}

TEST(replay_series, is_red_on_the_very_nights_that_compare_was) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    simulation::dice luck{seed};
    nights series;
    std::vector<std::uint32_t> red;
    double level = 1;
    for (std::uint32_t number = 0; number < 70; ++number) {
      if (luck.chance(0.15)) level = luck.one_of({0.9, 1, 1, 1.012, 1.2});
      if (luck.chance(0.05)) series.accept(1.2);
      const auto card = static_cast<std::uint32_t>(luck.below(3));
      const double time = level * (1 + 0.005 * card + 0.003 * luck.normal());
      if (series.add_all({{time, card, number >= 40}}) == "r") red.push_back(number);
    }
    EXPECT_EQ(replay_series(series.question()).red_runs, red) << seed;
  }
}

nights before_a_new_method(float deviation) {
  nights series;
  series.tell_methods_apart();
  series.deviation = deviation;
  series.add_quiet(6);
  return series;
}

TEST(series_fit, a_new_method_is_never_red_and_sheds_the_old_ones_noise) {
  for (const double first : {0.85, 0.97, 1.0, 1.02}) {
    nights series = before_a_new_method(0.07F);
    series.deviation = 0.002F;
    EXPECT_EQ(series.add_all({{first, 0, 1}, {first, 0, 1}, {first * 1.02, 0, 1}}), "ggr") << first;
  }
  EXPECT_EQ(before_a_new_method(0.002F).add_all({{1.1, 0, 1}, {1.1, 0, 1}}), "bb");
}

TEST(series_fit, a_new_methods_gain_does_not_close_a_regression) {
  nights series = before_a_new_method(0.002F);
  nights fixed = before_a_new_method(0.002F);
  for (nights* each : {&series, &fixed})
    EXPECT_EQ(each->add_all({1.1, {1, 0, 1}, {1, 0, 1}, {1, 0, 1}}), "rbbb");
  fixed.tell_methods_apart();
  EXPECT_EQ(fixed.add_all({{1 / 1.1, 0, 1}, {1 / 1.1, 0, 1}, {1, 0, 1}}), "ggr");
  const series_finding open = series.add(1, 0, 1);
  EXPECT_NEAR(open.slowdown, std::log(1.1), 0.005);
  series.accept(std::exp(open.slowdown));
  EXPECT_EQ(series.add_all({{1, 0, 1}, {1, 0, 1}, {1.03, 0, 1}}), "ggr");

  EXPECT_EQ(before_a_new_method(0.002F).add_all({1.1, {1.07, 0, 1}, {1.07, 0, 1}}), "rrr");
}

TEST(series_fit, a_new_method_may_keep_or_remove_a_difference_between_cards) {
  for (const double other : {1.0, 1.04}) {
    nights series = before_a_new_method(0.002F);
    for (int night = 0; night < 4; ++night) series.add_all({{1.04, 1}, 1});
    EXPECT_EQ(series.add_all({{other, 1, 1}, {1, 0, 1}, {other, 1, 1}, {1, 0, 1}}), "gggg");
  }
}

TEST(series_fit, what_a_card_left_unexplained_carries_over_to_a_new_method_once) {
  for (const std::uint32_t card : {0U, 1U}) {
    for (const double time : {0.86, 1.08}) {
      nights series = before_a_new_method(0.002F);
      EXPECT_EQ(series.add_all({{1.08, 1}, {time, card, 1}, {time, card, 1}}), "bbb");
      EXPECT_NEAR(series.add(time, card, 1).slowdown, std::log(1.08), 0.01) << card << time;
      EXPECT_EQ(series.add_all({{time / 1.08, card, 1}}), "g") << card << time;
    }
  }
}

TEST(series_fit, a_new_method_inherits_nothing_from_a_driver_that_was_rolled_back) {
  nights series;
  const std::array<std::uint32_t, 3> methods{0, 0, 1};
  series.question().methods = methods;
  series.add_quiet(6);
  EXPECT_EQ(series.add_all({{1.12, 0, 1}, 1, 1, {1, 0, 2}, {1, 0, 2}}), "bgggg");
}

TEST(series_fit, a_new_methods_gain_does_not_explain_a_slower_driver) {
  nights series;
  const std::array<std::uint32_t, 3> methods{0, 0, 1};
  series.question().methods = methods;
  series.add_quiet(6);
  EXPECT_EQ(series.add_all({{1.1, 0, 1}, {1, 0, 2}, {1, 0, 2}}), "bbb");
}

}  // namespace
}  // namespace perfcheck
