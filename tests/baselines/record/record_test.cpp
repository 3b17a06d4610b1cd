#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <algorithm>

#include "baselines/record/case_name.hpp"
#include "baselines/record/case_plan.hpp"
#include "baselines/record/quoting.hpp"
#include "baselines/record/summaries.hpp"

namespace perfcheck {
namespace {

TEST(sample_summary, the_middle_half_ignores_outliers_and_resolves_timer_steps) {
  const sample_summary summary = summarize({9e9, 3104, 3104, 3136, 3104, 1, 3136, 3104});
  EXPECT_EQ(summary.count, 8);
  EXPECT_DOUBLE_EQ(summary.median_ns, 3104);
  EXPECT_DOUBLE_EQ(summary.iqm_ns, 3112);
}

TEST(sample_summary, lies_within_the_samples_whatever_their_order) {
  EXPECT_TRUE(rc::check([](std::uint16_t first, const std::vector<std::uint16_t>& others) {
    std::vector<double> samples{others.begin(), others.end()};
    samples.push_back(first);
    const sample_summary summary = summarize(samples);
    std::sort(samples.rbegin(), samples.rend());
    return summary == summarize(samples) && summary.iqm_ns <= samples.front() + 1e-6 &&
           summary.iqm_ns >= samples.back() - 1e-6;
  }));
}

TEST(case_name, loses_only_what_says_how_it_ran) {
  EXPECT_EQ(stored_case_name("sum/8/iterations:1/manual_time"), "sum/8");
  EXPECT_EQ(stored_case_name("manual_time/8/threads:4"), "manual_time/8/threads:4");
}

TEST(case_plan, survives_its_line_and_keys_of_a_later_release) {
  const case_plan plan{"odd name=1<int, 2>", false, false, false, 7, 0.25, true};
  std::string line = plan_line(plan);
  line.pop_back();
  EXPECT_EQ(parse_plan_line(line), plan);
  EXPECT_EQ(parse_plan_line("later=3 " + line), plan);
}

TEST(merge_round, a_failure_in_any_round_fails_the_case) {
  std::vector<case_result> cases;
  const case_result good{.name = "b", .rounds = {make_round(0, {5})}};
  merge_round(cases, good, 0);
  merge_round(cases, {.name = "a", .rounds = {make_round(0, {7})}}, 0);
  merge_round(cases, {.name = "b", .status = case_status::failed, .message = "crashed"}, 1);
  merge_round(cases, good, 2);
  ASSERT_EQ(cases.size(), 2U);
  EXPECT_EQ(cases[0].status, case_status::ok);
  EXPECT_EQ(cases[1].status, case_status::failed);
}

TEST(merge_round, held_and_unheld_rounds_are_never_mixed) {
  std::vector<case_result> cases;
  merge_round(cases, {.held = true, .rounds = {make_round(0, {5})}}, 0);
  merge_round(cases, {.held = false, .rounds = {make_round(0, {9})}}, 1);
  EXPECT_TRUE(cases.at(0).held);
  EXPECT_EQ(level_ns(cases.at(0)), 5);
}

TEST(level_ns, leaves_out_only_a_lone_round_that_is_far_slower_than_others_that_agree) {
  const auto level_of = [](std::initializer_list<float> times) {
    case_result result;
    for (const float each : times) result.rounds.push_back(make_round(0, {each}));
    return level_ns(result);
  };
  EXPECT_EQ(level_of({53, 73, 53}), 53);
  EXPECT_EQ(level_of({53, 73}), 63);
  EXPECT_EQ(level_of({53, 73, 53, 73}), 63);
  EXPECT_EQ(level_of({50, 58, 72}), 60);
  EXPECT_EQ(level_of({53, 53, 56}), 54);
  EXPECT_EQ(level_of({53, 53, 20}), 42);
}

TEST(merge_round, keeps_a_selection_of_pytests_samples_and_the_summary_of_all) {
  std::vector<float> samples_ns(20'000);
  for (std::size_t i = 0; i < samples_ns.size(); ++i) samples_ns[i] = i % 4 == 0 ? 9 : 1;
  const round_result whole = make_round(0, samples_ns);
  std::vector<case_result> cases;
  merge_round(cases, {.method = methods::pytest_benchmark, .rounds = {whole}}, 0);
  const round_result& kept = cases.at(0).rounds.at(0);
  EXPECT_EQ(kept.summary, whole.summary);
  EXPECT_EQ(std::ranges::count(kept.samples_ns, 1), 750);
  EXPECT_EQ(std::ranges::count(kept.samples_ns, 9), 250);
}

TEST(shell_word, quotes_only_what_needs_it) {
  EXPECT_EQ(shell_word("sum/tuned/8"), "sum/tuned/8");
  EXPECT_EQ(shell_word("it's $(x)"), "'it'\\''s $(x)'");
}

TEST(case_names, sort_with_their_numbers_in_order) {
  const std::vector<std::string> sorted{"s",      "s/0.125", "s/0.5",   "s/01",   "s/1",
                                        "s/1.25", "s/256",   "s/256/a", "s/1024", "s/a"};
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    for (std::size_t j = 0; j < sorted.size(); ++j)
      EXPECT_EQ(is_named_before(sorted[i], sorted[j]), i < j) << sorted[i] << " " << sorted[j];
  }
}

}  // namespace
}  // namespace perfcheck
