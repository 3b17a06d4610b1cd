#include "tests/simulation/play.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tests/simulation/team.hpp"

namespace perfcheck::simulation {
namespace {

constexpr double truth_slack = 1e-9;
constexpr int nights_until_stuck = 10;

const case_verdict* row_named(const comparison& result, const std::string& name) {
  const auto found = std::ranges::find(result.cases, name, &case_verdict::name);
  return found == result.cases.end() ? nullptr : &*found;
}

bool holds_the_gate(const case_verdict* row) {
  return row != nullptr && (is_red(row->verdict) || row->blocks_pass);
}

class player {
 public:
  explicit player(const life_script& life)
      : life_(life), team_(life), not_passing_(life.cases), stories_(life.cases) {}

  void play(const night_script& night) {
    for (const event& each : night.events) change_history(each);
    for (const event& each : night.events) accept(each);
    team_.start_commit();
    std::vector<bool> left_out(life_.cases);
    bool loses_shard = false;
    for (const event& each : night.events) {
      change_code(each);
      change_question(each, night);
      if (each.kind == event_kind::filter) left_out[each.subject] = true;
      loses_shard = loses_shard || each.kind == event_kind::lose_shard;
    }
    const bool counts = last_ && night.number >= life_.first_counted_night;
    const auto drivers = team_.measure(night, left_out, loses_shard);
    last_ = team_.compare();
    if (life_.confirms && team_.confirm(*last_, night)) last_ = team_.compare();

    for (std::size_t i = 0; i < life_.cases; ++i) {
      case_truth& truth = team_.head().cases[i];
      if (drivers[i]) before_judging(i, truth, *drivers[i]);
      if (truth.has_run && counts) check(night, i, truth, drivers[i].has_value());
      if (drivers[i]) after_judging(truth);
    }
    if (!counts) return;
    ++result[tally::nights];
    result[tally::nights_not_passing] += last_->outcome != outcome_kind::pass ? 1 : 0;
    result[tally::nights_red] += last_->outcome == outcome_kind::fail ? 1 : 0;
  }

  const std::vector<std::string>& stories() const { return stories_; }
  life_result result;
  bool tells_story = false;

 private:
  void change_history(const event& each) {
    const auto commits = static_cast<std::size_t>(each.size);
    if (each.kind == event_kind::new_driver) team_.release_driver(each.size != 0);
    if (!last_) return;
    if (each.kind == event_kind::pull_merge) team_.pull_merge(commits);
    if (each.kind != event_kind::force_push) return;
    team_.force_push(commits);
    last_ = team_.compare();
  }

  double driver_slowdown(std::size_t subject, const case_truth& truth) const {
    return team_.driver_effect(subject, truth.last_driver) - truth.agreed_driver_effect;
  }

  // A commit that only adds the printed acceptance must clear the row.
  void accept(const event& each) {
    if (each.kind != event_kind::accept || !last_) return;
    const case_truth before = team_.head().cases[each.subject];
    const case_verdict* row = row_named(*last_, before.name);
    const bool is_real = before.level > before.agreed + truth_slack || before.awaits_link ||
                         driver_slowdown(each.subject, before) > truth_slack;
    if (row == nullptr || !row->size_to_accept || !is_real) return;
    team_.start_commit();
    team_.head().policy.acceptances.push_back({.pattern = row->name, .size = *row->size_to_accept});
    case_truth& truth = team_.head().cases[each.subject];
    truth.agreed = truth.surely_agreed = truth.level;
    truth.awaits_link = false;
    truth.agreed_driver_effect = team_.driver_effect(each.subject, truth.last_driver);
    last_ = team_.compare();
    ++result[tally::accepted];
    result[tally::accepted_but_not_cleared] +=
        holds_the_gate(row_named(*last_, truth.name)) ? 1 : 0;
    truth.agreed_before_accepting =
        truth.agreed_before_accepting.value_or(std::pair{before.agreed, before.surely_agreed});
    if (tells_story) stories_[each.subject] += "  accepted\n";
  }

  void change_code(const event& each) {
    case_truth& truth = team_.head().cases[each.subject];
    const auto change_by = [&](double difference) {
      // Kernels stay within reach of the timer.
      if (truth.level + difference < -2) return;
      truth.level += truth.last_change = difference;
    };
    if (each.kind == event_kind::change) change_by(std::log(each.size));
    if (each.kind == event_kind::revert) change_by(-truth.last_change);
    if (each.kind == event_kind::fix && truth.level > truth.agreed)
      change_by(each.size * (truth.agreed - truth.level));
    if (each.kind == event_kind::upgrade) {
      ++team_.head().dependency;
      truth.level += std::log(each.size);
      truth.by_dependency += std::log(each.size);
      // Code that loses what a dependency gained is slower.
      truth.agreed =
          std::min(truth.agreed, std::max(truth.level, truth.agreed + std::log(each.size)));
      truth.has_new_dependency = true;
    }
    if (each.kind == event_kind::rename) {
      team_.head().policy.renames.push_back({truth.name, truth.name + "x"});
      truth.name += "x";
    }
  }

  void change_question(const event& each, const night_script& night) {
    const bool is_method = each.kind == event_kind::new_method;
    if (!is_method && each.kind != event_kind::new_workload) return;
    ++(is_method ? team_.head().method : team_.head().workload);
    dice luck{life_.seed, night.number};
    for (case_truth& truth : team_.head().cases) {
      const double effect =
          is_method ? luck.one_of({0, 0, -0.03, -0.2, 0.1}) : luck.one_of({-0.7, 0.7});
      truth.by_question += effect;
      truth.has_new_method = true;
      truth.awaits_link = truth.awaits_link || !is_method || effect > 0;
      truth.has_faster_method = truth.has_faster_method || (is_method && effect < 0);
    }
  }

  void before_judging(std::size_t subject, case_truth& truth, std::size_t driver) {
    if (!truth.has_run) truth.agreed = truth.surely_agreed = truth.last_measured = truth.level;
    const double effect = team_.driver_effect(subject, driver);
    const bool is_faster = effect < team_.driver_effect(subject, truth.last_driver);
    if (!truth.has_run || (is_faster && driver > truth.last_driver)) {
      truth.agreed_driver_effect =
          truth.has_run ? std::min(truth.agreed_driver_effect, effect) : effect;
    }
    const bool has_gained = std::exchange(truth.has_faster_method, false) || is_faster;
    truth.is_hidden_by_driver =
        std::max(truth.level, truth.last_measured) > truth.agreed + truth_slack &&
        (truth.is_hidden_by_driver ||
         (has_gained && (!life_.confirms || truth.has_new_dependency)));
    // Nor can a fix, if it comes with another set-up.
    const bool is_being_fixed =
        truth.last_measured > std::max(truth.agreed, truth.level) + truth_slack;
    truth.awaits_link |=
        !life_.confirms && is_being_fixed && (driver != truth.last_driver || truth.has_new_method);
    // Without pairs, a gain on a driver's first night cannot be told from the driver's own.
    truth.gain_counts_at_once =
        !life_.confirms && (driver > truth.newest_driver || truth.has_new_method);
    truth.has_new_method = truth.has_new_dependency = false;
    truth.newest_driver = std::max(truth.newest_driver, driver);
    truth.last_driver = driver;
    // An acceptance lapses as far as its slowdown has gone by the first run that has it.
    if (const auto accepted = std::exchange(truth.agreed_before_accepting, std::nullopt)) {
      truth.agreed = std::clamp(truth.level, std::min(accepted->first, truth.agreed), truth.agreed);
      truth.surely_agreed = std::clamp(truth.level, std::min(accepted->second, truth.surely_agreed),
                                       truth.surely_agreed);
    }
  }

  void after_judging(case_truth& truth) {
    truth.agreed = std::min(truth.agreed, truth.gain_counts_at_once
                                              ? truth.level
                                              : std::max(truth.level, truth.last_measured));
    const bool is_shown = row_named(*last_, truth.name)->verdict == verdict_kind::improved;
    const double shown_twice = std::max({truth.agreed, truth.level, truth.last_measured});
    if (std::exchange(truth.was_improved, is_shown) && is_shown)
      truth.surely_agreed =
          truth.by_dependency == 0 ? truth.agreed : std::min(truth.surely_agreed, shown_twice);
    if (truth.surely_agreed - shown_twice >= 0.05) truth.surely_agreed = shown_twice;
    truth.last_measured = truth.level;
    truth.has_run = true;
  }

  void check(const night_script& night, std::size_t subject, const case_truth& truth,
             bool has_result) {
    const case_verdict* row = row_named(*last_, truth.name);
    const std::vector<std::string>& left_out = last_->platforms.front().left_out;
    const life_result before = result;
    ++result[tally::all];
    result[tally::left_out_but_not_counted] +=
        row == nullptr && std::ranges::count(left_out, truth.name) == 0 ? 1 : 0;
    // No gate can know of a slowdown that has not been measured yet.
    const double level = has_result ? truth.level : std::min(truth.level, truth.last_measured);
    if (level >= truth.surely_agreed + std::log(life_.least_slowdown) - truth_slack) {
      ++result[tally::slow];
      const bool passes =
          !holds_the_gate(row) && (row == nullptr || row->reason.code != reason_code::not_measured);
      if (passes)
        ++result[truth.is_hidden_by_driver ? tally::slow_behind_driver : tally::slow_but_green];
    }
    if (has_result) {
      // A slower driver holds the gate rightly, until it is accepted.
      const bool is_held_rightly =
          truth.awaits_link || driver_slowdown(subject, truth) > truth_slack;
      const bool is_healthy = level <= truth.agreed + truth_slack;
      const bool is_held =
          is_healthy && holds_the_gate(row) && (is_red(row->verdict) || !is_held_rightly);
      result[tally::healthy] += is_healthy ? 1 : 0;
      if (is_held)
        ++result[is_red(row->verdict) ? tally::healthy_but_red : tally::healthy_but_blocking];
      not_passing_[subject] = is_held && !is_held_rightly ? not_passing_[subject] + 1 : 0;
      result[tally::stuck] += not_passing_[subject] == nights_until_stuck ? 1 : 0;
    }
    if (!tells_story) return;
    stories_[subject] += fmt::format("night {:2} code {:+.3f} agreed {:+.3f} driver {} {:+.3f}",
                                     night.number, truth.level, truth.agreed, truth.last_driver,
                                     team_.driver_effect(subject, truth.last_driver));
    if (row != nullptr) {
      stories_[subject] +=
          fmt::format(" card {} read {:+.3f}: {} ({}) {:+.3f} of {:.3f}{}", row->card,
                      std::log(row->candidate_value.value_or(1e5) / 1e5), name_of(row->verdict),
                      name_of(row->reason.code), row->change.value_or(0), row->margin.value_or(0),
                      row->blocks_pass ? ", blocks" : "");
    }
    const auto has_grown = [&](tally which) { return result[which] > before[which]; };
    stories_[subject] +=
        std::ranges::any_of(std::array{tally::slow_but_green, tally::healthy_but_red, tally::stuck},
                            has_grown)
            ? " WRONG\n"
            : "\n";
  }

  const life_script& life_;
  team team_;
  std::optional<comparison> last_;
  std::vector<int> not_passing_;
  std::vector<std::string> stories_;
};

}  // namespace

life_result& life_result::operator+=(const life_result& more) {
  for (std::size_t i = 0; i < counts.size(); ++i) counts[i] += more.counts[i];
  return *this;
}

life_result play(const life_script& life, std::string* story) {
  player each{life};
  each.tells_story = story != nullptr;
  for (const night_script& night : life.nights) each.play(night);
  for (std::size_t i = 0; story != nullptr && i < life.cases; ++i) {
    if (each.stories()[i].find("WRONG") != std::string::npos)
      *story += fmt::format("case {}:\n{}", i, each.stories()[i]);
  }
  return each.result;
}

life_script shrink(life_script life, const std::function<bool(const life_result&)>& fails) {
  const auto try_without = [&](const auto& remove) {
    life_script smaller = life;
    remove(smaller);
    if (fails(play(smaller))) life = std::move(smaller);
  };
  for (std::size_t size = SIZE_MAX; describe(life).size() + life.nights.size() < size;) {
    size = describe(life).size() + life.nights.size();
    for (auto night = std::ssize(life.nights) - 1; night >= 0; --night) {
      for (auto each = std::ssize(life.nights[night].events) - 1; each >= 0; --each) {
        try_without([&](life_script& smaller) {
          smaller.nights[night].events.erase(smaller.nights[night].events.begin() + each);
        });
      }
      try_without(
          [&](life_script& smaller) { smaller.nights.erase(smaller.nights.begin() + night); });
    }
  }
  return life;
}

std::string explain_failure(const life_script& life, tally failure) {
  const life_script smallest =
      shrink(life, [&](const life_result& result) { return result[failure] > 0; });
  std::string text = describe(smallest);
  play(smallest, &text);
  return text;
}

}  // namespace perfcheck::simulation
