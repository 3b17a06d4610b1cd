#include "baselines/verdict/gate/paired_rows.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace perfcheck {
namespace {

case_result case_with_levels(const std::vector<double>& levels_ns) {
  case_result result{.name = "sum"};
  for (const double level : levels_ns) {
    result.rounds.push_back({static_cast<int>(result.rounds.size()), {.iqm_ns = level}});
  }
  return result;
}

case_result steady_case(double level_ns) { return case_with_levels(std::vector(6, level_ns)); }

case_result case_that(case_status status) {
  return {.name = "sum", .status = status, .message = "why"};
}

case_verdict judged_in_pairs(const case_result& before, const case_result& after,
                             const gate_policy& policy = {}) {
  const run_header header{.driver = "580", .card = "card"};
  return judge_paired({{header, {}, {before}}, {header, {}, {after}}}, policy).rows.back();
}

TEST(judge_paired, drift_that_both_sides_share_hides_nothing) {
  const case_verdict verdict =
      judged_in_pairs(case_with_levels({1e5, 2e5, 3e5, 1e5, 5e5, 2e5}),
                      case_with_levels({1.02e5, 2.04e5, 3.06e5, 1.02e5, 5.1e5, 2.04e5}));
  EXPECT_EQ(verdict.verdict, verdict_kind::regressed);
  EXPECT_NEAR(*verdict.change, 0.02, 1e-9);
}

TEST(judge_paired, pairs_rounds_by_index) {
  case_result after = case_with_levels({1e5, 2e5, 3e5, 4e5});
  after.rounds.erase(after.rounds.begin());
  EXPECT_EQ(judged_in_pairs(case_with_levels({1e5, 2e5, 3e5, 4e5}), after).change, 0);
}

TEST(judge_paired, too_few_pairs_for_red_do_not_pass_a_large_slowdown) {
  const case_verdict verdict =
      judged_in_pairs(case_with_levels({1e5, 1e5, 1e5}), case_with_levels({2e5, 2e5, 2e5}));
  EXPECT_EQ(verdict.verdict, verdict_kind::inconclusive);
  EXPECT_TRUE(verdict.blocks_pass);
  EXPECT_EQ(verdict.step.kind, step_kind::measure_more_pairs);
}

TEST(judge_paired, keeps_to_the_thresholds) {
  const auto verdict_of = [](double before_ns, double after_ns, const gate_policy& policy = {}) {
    return judged_in_pairs(steady_case(before_ns), steady_case(after_ns), policy).verdict;
  };
  EXPECT_EQ(verdict_of(1e5, 1.008e5), verdict_kind::unchanged);
  EXPECT_EQ(verdict_of(1e5, 1.008e5, {.threshold = 0.005}), verdict_kind::regressed);
  EXPECT_EQ(verdict_of(1e5, 1.08e5, {.thresholds = {{"s*", "", 0.1}}}), verdict_kind::unchanged);
  EXPECT_EQ(verdict_of(1e5, 0.9e5), verdict_kind::improved);
  EXPECT_EQ(verdict_of(3000, 3090), verdict_kind::unchanged);  // under 0.1 µs
}

TEST(judge_paired, an_acceptance_covers_its_size_and_no_more) {
  const gate_policy policy{.acceptances = {{.pattern = "sum", .size = 0.1}}};
  EXPECT_EQ(judged_in_pairs(steady_case(1e5), steady_case(1.1e5), policy).verdict,
            verdict_kind::accepted);
  EXPECT_EQ(judged_in_pairs(steady_case(1e5), steady_case(1.13e5), policy).verdict,
            verdict_kind::regressed);
}

TEST(judge_paired, accepted_steps_between_the_sides_add_up) {
  const gate_policy policy{.acceptances = {{.pattern = "sum", .size = 0.2},
                                           {.pattern = "s*", .size = 0.1},
                                           {.pattern = "dot", .size = 0.5}}};
  EXPECT_EQ(judged_in_pairs(steady_case(1e5), steady_case(1.32e5), policy).verdict,
            verdict_kind::accepted);
  EXPECT_EQ(judged_in_pairs(steady_case(1e5), steady_case(1.35e5), policy).verdict,
            verdict_kind::regressed);
}

TEST(judge_paired, blames_only_a_failure_that_is_new) {
  const case_result failed = case_that(case_status::failed);
  EXPECT_EQ(judged_in_pairs(steady_case(1e5), failed).verdict, verdict_kind::failed);
  EXPECT_EQ(judged_in_pairs(failed, failed).verdict, verdict_kind::inconclusive);
  EXPECT_TRUE(judged_in_pairs(failed, failed).blocks_pass);
  EXPECT_EQ(judged_in_pairs(failed, steady_case(1e5)).verdict, verdict_kind::inconclusive);
}

TEST(judge_paired, a_newly_skipped_case_is_missing_until_its_removal_is_recorded) {
  const case_result skipped = case_that(case_status::skipped);
  EXPECT_EQ(judged_in_pairs(steady_case(1e5), skipped).verdict, verdict_kind::missing);
  EXPECT_EQ(judged_in_pairs(steady_case(1e5), skipped, {.removals = {{"sum"}}}).verdict,
            verdict_kind::skipped);
  EXPECT_EQ(judged_in_pairs(skipped, skipped).verdict, verdict_kind::skipped);
}

TEST(judge_paired, another_method_is_not_blamed_but_a_new_synchronisation_is) {
  case_result after = steady_case(2e5);
  after.kind = case_kind::transfer;
  EXPECT_EQ(judged_in_pairs(steady_case(1e5), after).verdict, verdict_kind::regressed);
  after.cache = cache_mode::cold;
  const case_verdict verdict = judged_in_pairs(steady_case(1e5), after);
  EXPECT_EQ(verdict.reason.code, reason_code::method_changed);
  EXPECT_TRUE(verdict.blocks_pass);
}

TEST(judge_paired, an_older_library_on_either_side_is_another_method) {
  case_result older = steady_case(1e5);
  older.method = timing_method{"events/1"};
  case_result newer = steady_case(1e5);
  newer.method = methods::events;
  for (const case_verdict& verdict : {judged_in_pairs(older, newer), judged_in_pairs(newer, older)})
    EXPECT_TRUE(verdict.reason.has_older_library);
  EXPECT_FALSE(judged_in_pairs(older, older).reason.has_older_library);
}

TEST(judge_paired, gates_counters_in_their_direction) {
  const auto counting = [](double value) {
    case_result result = steady_case(1e5);
    for (round_result& round : result.rounds) round.counters["peak"] = value;
    return result;
  };
  const gate_policy lower{.counters = {{case_metric{"peak"}}}};
  const gate_policy higher{.counters = {{case_metric{"peak"}, "*", true}}};
  EXPECT_EQ(judged_in_pairs(counting(100), counting(120)).metric, time_metric);
  EXPECT_EQ(judged_in_pairs(counting(100), counting(120), lower).verdict, verdict_kind::regressed);
  EXPECT_EQ(judged_in_pairs(counting(100), counting(120), higher).verdict, verdict_kind::improved);
  EXPECT_EQ(judged_in_pairs(counting(0), counting(8), lower).verdict, verdict_kind::regressed);
  EXPECT_EQ(judged_in_pairs(counting(0), counting(0), lower).verdict, verdict_kind::unchanged);
  EXPECT_EQ(judged_in_pairs(counting(100), steady_case(1e5), lower).verdict, verdict_kind::missing);
}

}  // namespace
}  // namespace perfcheck
