#include "harness/timing/core/sampler.hpp"

#include <gmock/gmock.h>

namespace perfcheck {
namespace {

using testing::Each;
using testing::ElementsAre;

// Samples that follow a script, on a clock that only they advance.
struct scripted_case {
  std::function<std::optional<double>(bool held, int call)> next;
  double seconds_a_sample = 0.001;
  int calls = 0;

  sample_taker taker() {
    return [this](bool held, std::optional<int>) { return next(held, calls++); };
  }
  sample_set collect(const sampling_rule& rule = {}) {
    return collect_samples(taker(), true, rule, [this] { return calls * seconds_a_sample; });
  }
};

double scattered(bool, int call) { return 1000 + 300 * (call % 7); }

TEST(sampler, steady_samples_stop_on_precision) {
  scripted_case steady{[](bool, int) { return 5000.0; }};
  EXPECT_EQ(steady.collect().samples_ns.size(), 10U);
  scripted_case steady_and_long{[](bool, int) { return 4e6; }, 0.004};
  EXPECT_EQ(steady_and_long.collect().samples_ns.size(), 5U);
}

TEST(sampler, short_samples_that_look_exact_are_not_believed_at_once) {
  scripted_case brief{[](bool, int) { return 3104.0; }, 0.00007};
  EXPECT_EQ(brief.collect().samples_ns.size(), 43U);
}

TEST(sampler, a_nearly_steady_case_gets_a_little_time_to_be_known_better) {
  const auto wobbling = [](bool, int call) { return 500'000.0 + 400 * (call % 5); };
  EXPECT_EQ((scripted_case{wobbling, 0.0006}.collect().samples_ns.size()), 42U);
}

TEST(sampler, scattered_samples_stop_on_the_budget) {
  scripted_case noisy{scattered, 1.0 / 1024};
  EXPECT_EQ(noisy.collect({.budget_seconds = 0.125}).samples_ns.size(), 128U);
}

TEST(sampler, the_budget_yields_to_a_few_samples_unless_they_are_very_long) {
  EXPECT_EQ((scripted_case{scattered, 0.2}.collect().samples_ns.size()), 4U);
  EXPECT_EQ((scripted_case{scattered, 5}.collect().samples_ns.size()), 1U);
}

TEST(sampler, every_sample_is_kept_in_order) {
  scripted_case falling{[](bool, int call) { return call == 1 ? 9e6 : 100.0 - call; }};
  EXPECT_THAT(falling.collect({.exact_count = 4}).samples_ns, ElementsAre(100, 9e6, 98, 97));
}

TEST(sampler, one_timed_out_hold_is_tried_again) {
  scripted_case hiccup{
      [](bool, int call) { return call == 2 ? std::nullopt : std::optional{50.0}; }};
  const sample_set taken = hiccup.collect({.exact_count = 5});
  EXPECT_TRUE(taken.held);
  EXPECT_EQ(taken.samples_ns.size(), 5U);
}

TEST(sampler, held_and_unheld_samples_are_never_mixed) {
  scripted_case starts_to_wait{[](bool held, int call) -> std::optional<double> {
    if (!held) return 8000;
    return call < 3 ? std::optional{5000.0} : std::nullopt;
  }};
  const sample_set taken = starts_to_wait.collect({.exact_count = 6});
  EXPECT_FALSE(taken.held);
  EXPECT_EQ(taken.samples_ns.size(), 6U);
  EXPECT_THAT(taken.samples_ns, Each(8000));
}

TEST(sampler, a_callable_that_always_waits_cannot_be_held) {
  scripted_case waits{[](bool, int) { return std::nullopt; }};
  EXPECT_FALSE(can_be_held(waits.taker()));
  EXPECT_EQ(waits.calls, 3);
}

}  // namespace
}  // namespace perfcheck
