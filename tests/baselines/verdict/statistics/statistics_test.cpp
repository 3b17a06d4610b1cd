#include <gtest/gtest.h>

#include <cmath>
#include <deque>

#include "baselines/verdict/statistics/margins.hpp"
#include "baselines/verdict/statistics/noise.hpp"
#include "baselines/verdict/statistics/paired_estimate.hpp"
#include "tests/simulation/life_script.hpp"

namespace perfcheck {
namespace {

TEST(metric_scale, a_change_is_a_fraction_of_the_baseline_in_either_direction) {
  const metric_scale time;
  const metric_scale rate{.higher_is_better = true};
  EXPECT_NEAR(time.change_of(time.score_of(150) - time.score_of(100)), 0.5, 1e-12);
  EXPECT_NEAR(rate.change_of(rate.score_of(50) - rate.score_of(100)), 0.5, 1e-12);
  EXPECT_NEAR(rate.change_of(rate.difference_of(0.3)), 0.3, 1e-12);
  EXPECT_NEAR(rate.difference_of(1), std::log(2), 1e-12);
  for (const double value : {-7.5, 0.0, 1e-6, 3e12})
    EXPECT_EQ(rate.measured_of(rate.score_of(value)), value);
}

TEST(critical_values, match_the_tables_of_students_t) {
  EXPECT_NEAR(t_critical(alarm_tail_among(1), 10.9), 2.764, 1e-3);
  EXPECT_NEAR(t_critical(alarm_tail_among(20), 29), 3.659, 1e-3);
  EXPECT_NEAR(t_critical(0.025, 29), 2.045, 1e-3);
}

TEST(trimmed_mean, is_the_mean_with_students_error_for_a_few_pairs) {
  const estimate found = trimmed_mean({0.01, 0.02, 0.03}, 0);
  EXPECT_NEAR(found.difference, 0.02, 1e-12);
  EXPECT_NEAR(found.standard_error, 0.01 / std::sqrt(3), 1e-12);
  EXPECT_EQ(found.degrees_of_freedom, 2);
}

TEST(trimmed_mean, one_wild_pair_in_eight_moves_nothing) {
  const estimate found = trimmed_mean({0.02, 0.02, 0.02, -3, 0.02, 0.02, 0.02, 0.02}, 0);
  EXPECT_NEAR(found.difference, 0.02, 1e-12);
  EXPECT_NEAR(found.standard_error, 0, 1e-12);
}

TEST(trimmed_mean, is_no_surer_than_the_samples_allow) {
  EXPECT_DOUBLE_EQ(trimmed_mean({0.02, 0.02, 0.02, 0.02}, 0.04).standard_error, 0.02);
}

TEST(assess, a_larger_suite_needs_more_proof) {
  const estimate slower{0.02, 0.002, 5};
  const evidence found{.total = slower, .code = slower, .least_change = 0.01, .pairs = 6};
  EXPECT_EQ(assess(found, {alarm_tail_among(1)}).stands, standing::slower);
  EXPECT_EQ(assess(found, {alarm_tail_among(1000)}).stands, standing::seems_slower);
}

TEST(assess, noisy_pairs_do_not_clear_an_elapsed_that_reads_far_slower) {
  const auto stands = [](double difference, double error, const series_rule& rule) {
    return assess(paired_evidence({difference, error, 5}, 6, 0.01), rule).stands;
  };
  const series_rule traced{.is_traced_elapsed = true};
  EXPECT_EQ(stands(0.14, 0.07, traced), standing::seems_slower);
  EXPECT_EQ(stands(0.14, 0.07, {}), standing::on_level);
  EXPECT_EQ(stands(0.08, 0.04, traced), standing::on_level);
  EXPECT_EQ(stands(0.14, 0.1, traced), standing::on_level);
}

std::vector<observation> runs_of(std::size_t count, const auto& score_of) {
  std::vector<observation> runs(count);
  for (std::size_t i = 0; i < count; ++i) runs[i].score = score_of(i);
  return runs;
}

TEST(deviation_between, estimates_normal_noise_without_bias) {
  double sum = 0;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    simulation::dice luck{seed};
    sum += deviation_between(runs_of(30, [&](auto) { return 0.03 * luck.normal(); }));
  }
  EXPECT_NEAR(sum / 400, 0.03, 0.0015);
}

TEST(deviation_between, takes_no_steps_reverts_or_creep_for_noise) {
  simulation::dice luck{1};
  const auto among = [&](const auto& level_of) {
    return deviation_between(
        runs_of(60, [&](auto i) { return level_of(i) + 0.002 * luck.normal(); }));
  };
  EXPECT_LT(among([](auto i) { return i % 8 < 4 ? 0.1 : 0; }), 0.003);
  EXPECT_LT(among([](auto i) { return i % 8 < 4 ? 0.012 : 0; }), 0.003);
  EXPECT_LT(among([](auto i) { return i % 3 == 0 ? 0.3 : 0; }), 0.003);
  EXPECT_LT(among([](auto i) { return 0.02 * static_cast<double>(i); }), 0.003);
}

}  // namespace
}  // namespace perfcheck
