#include "baselines/verdict/statistics/paired_schedule.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "tests/simulation/simulated_pairs.hpp"

namespace perfcheck {
namespace {

// Rounds of 100 µs with Student-t noise of 3 degrees of freedom.
round_source heavy_tailed_rounds(std::mt19937& random, double noise, double change) {
  return [&random, noise, change](const std::string&, int, bool candidate) {
    const double factor = std::exp(noise * std::student_t_distribution{3.0}(random));
    return sample_summary{.iqm_ns = 1e5 * factor * (candidate ? 1 + change : 1)};
  };
}

std::size_t pairs_taken(const simulated_ab& ab) { return ab.candidate.cases.front().rounds.size(); }

TEST(paired_schedule, a_quiet_case_settles_in_three_pairs) {
  std::mt19937 random{1};
  const simulated_ab ab = simulate_ab({"a"}, heavy_tailed_rounds(random, 0.0003, 0));
  EXPECT_EQ(ab.count(verdict_kind::unchanged), 1);
  EXPECT_EQ(pairs_taken(ab), 3U);
}

TEST(paired_schedule, only_undecided_cases_get_further_pairs) {
  const simulated_ab ab =
      simulate_ab({"quiet", "slower"}, [](const auto& name, int, bool candidate) {
        return sample_summary{.iqm_ns = candidate && name == "slower" ? 1.03e5 : 1e5};
      });
  EXPECT_EQ(ab.baseline.cases[0].rounds.size(), 3U);
  EXPECT_EQ(ab.baseline.cases[1].rounds.size(), 6U);
  EXPECT_EQ(ab.verdicts[1].verdict, verdict_kind::regressed);
}

TEST(paired_schedule, with_the_same_footprint_ruling_out_five_percent_is_enough) {
  const auto settles = [](double difference, double error, bool has_same_footprint) {
    return is_settled(paired_evidence({difference, error, 2}, 3, 0.01), {},
                      {.has_same_footprint = has_same_footprint});
  };
  EXPECT_FALSE(settles(0.002, 0.003, false));
  EXPECT_TRUE(settles(0.002, 0.003, true));
  EXPECT_FALSE(settles(0.002, 0.01, true));
  EXPECT_FALSE(settles(0.012, 0.003, true));
}

TEST(paired_schedule, a_slowdown_gets_six_pairs_whatever_the_budget) {
  std::mt19937 random{1};
  const simulated_ab ab =
      simulate_ab({"a"}, heavy_tailed_rounds(random, 0.001, 0.2), {}, {.budget_seconds = 0.001});
  EXPECT_EQ(ab.count(verdict_kind::regressed), 1);
}

TEST(paired_schedule, every_case_gets_the_first_pairs_asked_for) {
  std::mt19937 random{1};
  EXPECT_EQ(pairs_taken(simulate_ab({"a"}, heavy_tailed_rounds(random, 0.0003, 0), {}, {7})), 7U);
}

TEST(paired_schedule, gives_up_early_on_a_case_that_cannot_settle_in_time) {
  const simulated_ab ab = simulate_ab({"a"}, [](const auto&, int pair, bool candidate) {
    return sample_summary{.iqm_ns = (pair % 2 == 0) == candidate ? 1.5e5 : 1e5};
  });
  EXPECT_EQ(ab.verdicts[0].reason.code, reason_code::paired_too_noisy);
  EXPECT_EQ(pairs_taken(ab), 6U);
}

TEST(paired_schedule, ends_within_a_pair_of_the_budget) {
  std::mt19937 random{1};
  for (int attempt = 0; attempt < 20; ++attempt) {
    const simulated_ab ab =
        simulate_ab({"a"}, heavy_tailed_rounds(random, 0.03, 0.04), {}, {.budget_seconds = 10});
    EXPECT_LE(ab.seconds, 10 + 4 * 0.84);
  }
}

TEST(paired_schedule, repeated_looks_at_unchanged_suites_are_seldom_red) {
  std::mt19937 random{1};
  // Without a threshold, nothing but the test itself stands in the way of a false alarm.
  int red = 0;
  for (int suite = 0; suite < 300; ++suite) {
    const simulated_ab ab =
        simulate_ab({"a", "b", "c"}, heavy_tailed_rounds(random, 0.02, 0), {.threshold = 0});
    red += ab.count(verdict_kind::regressed) > 0 ? 1 : 0;
  }
  EXPECT_LE(red, 3);
}

TEST(paired_schedule, catches_three_percent_under_heavy_tails) {
  std::mt19937 random{1};
  int caught = 0;
  for (int attempt = 0; attempt < 100; ++attempt) {
    caught +=
        simulate_ab({"a"}, heavy_tailed_rounds(random, 0.007, 0.03)).count(verdict_kind::regressed);
  }
  EXPECT_GE(caught, 97);
}

}  // namespace
}  // namespace perfcheck
