#include <gtest/gtest.h>

#include <algorithm>

#include "baselines/verdict/gate/stored_rows.hpp"

namespace perfcheck {
namespace {

// One measurement of a time and a rate, seen as two stored runs and as pairs.
class two_sides final : public run_sequence {
 public:
  two_sides(double factor, bool has_pairs) : values_{1e5, 1e5 * factor}, has_pairs_(has_pairs) {
    headers = {{.id = "old", .commit = "old"}, {.id = "new", .commit = "new"}};
    keys = {{.name = "a"}, {.name = "a", .metric = case_metric{"rate"}}};
  }

  std::vector<series_level> levels(std::uint32_t run) const override {
    return {{.series = 0, .rounds = rounds, .level = values_[run], .round_deviation = 10},
            {.series = 1, .rounds = rounds, .level = 1e9 / values_[run], .round_deviation = 1}};
  }
  run_details details(std::uint32_t) const override { return {}; }
  run_record summary(std::uint32_t run) const override {
    case_result result{.name = "a"};
    for (int i = 0; i < rounds; ++i)
      result.rounds.push_back({i, {.iqm_ns = values_[run]}, {}, {{"rate", 1e9 / values_[run]}}});
    return {headers[run], {}, {result}};
  }
  paired_runs in_pairs() const { return {summary(0), summary(1)}; }
  std::vector<paired_runs> pairs(std::uint32_t run) const override {
    return has_pairs_ && run == 1 ? std::vector{in_pairs()} : std::vector<paired_runs>{};
  }

 private:
  static constexpr int rounds = 10;
  std::array<double, 2> values_;
  bool has_pairs_;
};

void expect_agreement(double factor, const gate_policy& policy, baseline_mode mode) {
  const sequence_plan plan{mode, 1, 1, false,
                           std::vector(policy.acceptances.size(), acceptance_arrival{1, false})};
  const std::vector<case_verdict> paired =
      judge_paired(two_sides{factor, true}.in_pairs(), policy).rows;
  for (const bool is_confirmed : {false, true}) {
    const std::vector<case_verdict> stored =
        judge_stored(two_sides{factor, is_confirmed}, plan, policy).rows;
    ASSERT_EQ(stored.size(), 2U);
    for (const case_verdict& row : stored) {
      const case_verdict& other = *std::ranges::find(paired, row.metric, &case_verdict::metric);
      SCOPED_TRACE(testing::Message()
                   << row.metric.text() << " by " << factor << ", confirmed: " << is_confirmed);
      EXPECT_EQ(row.paired, is_confirmed);
      EXPECT_EQ(row.verdict, other.verdict);
      EXPECT_NEAR(*row.change, *other.change, 1e-9);
      EXPECT_EQ(row.size_to_accept, other.size_to_accept);
    }
  }
}

TEST(stored_and_paired, give_one_change_one_size_and_one_verdict) {
  gate_policy policy{.counters = {{case_metric{"rate"}, "*", true}}};
  for (const double accepted : {0.0, 0.1, 0.2}) {
    if (accepted > 0)
      policy.acceptances.insert(
          policy.acceptances.end(),
          {{.pattern = "a", .size = accepted},
           {.pattern = "*", .metric = case_metric{"rate"}, .size = accepted}});
    for (const double factor : {0.2, 0.97, 1.0, 1.004, 1.03, 1.1, 1.25, 1.5, 40.0}) {
      expect_agreement(factor, policy, baseline_mode::agreed_level);
      expect_agreement(factor, policy, baseline_mode::last_level);
    }
  }
}

}  // namespace
}  // namespace perfcheck
