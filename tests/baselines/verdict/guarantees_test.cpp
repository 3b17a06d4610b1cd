#include <gtest/gtest.h>

#include "tests/simulation/play.hpp"

namespace perfcheck::simulation {
namespace {

// A share of the lives that tests/bench/simulate_teams.cpp plays.
TEST(guarantees, hold_in_eventful_lives) {
  life_result all;
  for (std::uint64_t seed = 1; seed <= 150; ++seed) {
    const life_script life = eventful_life(seed, 60);
    const life_result result = play(life);
    for (const tally failure : {tally::slow_but_green, tally::stuck,
                                tally::accepted_but_not_cleared, tally::left_out_but_not_counted}) {
      ASSERT_EQ(result[failure], 0) << explain_failure(life, failure);
    }
    all += result;
  }
  EXPECT_GT(all[tally::slow], 5000);
  EXPECT_GT(all[tally::accepted], 750);
  EXPECT_LE(all[tally::healthy_but_red], all[tally::healthy] / 500);
}

TEST(guarantees, a_large_suite_passes_on_a_new_card_each_night) {
  life_result all;
  for (std::uint64_t seed = 1; seed <= 4; ++seed)
    all += play(quiet_life(seed, 26, 200, 0, {.card_deviation = 0.008}));
  EXPECT_EQ(all[tally::nights], 100);
  EXPECT_LE(all[tally::nights_not_passing], 2);
}

TEST(shrink, leaves_only_what_a_failure_needs) {
  const life_script smallest = shrink(
      eventful_life(3, 20), [](const life_result& result) { return result[tally::slow] > 0; });
  ASSERT_EQ(smallest.nights.size(), 2U);
  EXPECT_TRUE(smallest.nights.front().events.empty());
  EXPECT_EQ(smallest.nights.back().events.size(), 1U);
}

}  // namespace
}  // namespace perfcheck::simulation
