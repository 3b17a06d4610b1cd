#include "harness/timing/core/card_pacer.hpp"

#include <gtest/gtest.h>

namespace perfcheck {
namespace {

constexpr double rated_mhz = 2000;

// Readings that follow a script of the time spent idle.
struct scripted_idling {
  std::function<double(double idle_ms)> clock_mhz = [](double) { return rated_mhz; };
  std::function<int(double idle_ms)> interruptions = [](double) { return 0; };
  double idle_ms = 0;

  card_pacer pacer(double reached_mhz = 0) {
    const auto idle = [this](double duration_ns) {
      const idle_reading reading{.cycles = duration_ns * clock_mhz(idle_ms) / 1e3,
                                 .elapsed_ns = duration_ns,
                                 .lost_ns = duration_ns * interruptions(idle_ms) / 2,
                                 .interruptions = interruptions(idle_ms)};
      idle_ms += duration_ns / 1e6;
      return reading;
    };
    return {idle, rated_mhz, reached_mhz};
  }
  card_report settle(double reached_mhz = 0) {
    card_pacer paced = pacer(reached_mhz);
    paced.settle();
    return paced.report();
  }
};

TEST(card_pacer, waits_until_the_clock_is_back) {
  scripted_idling card{[](double idle_ms) { return idle_ms < 80 ? 1500 : rated_mhz; }};
  EXPECT_TRUE(card.settle().is_at_top_clock());
  EXPECT_NEAR(card.idle_ms, 80, 5);
}

TEST(card_pacer, a_card_that_is_held_down_costs_one_bounded_wait) {
  scripted_idling card{[](double) { return 1400; }};
  const card_report first = card.settle();
  EXPECT_FALSE(first.is_at_top_clock());
  EXPECT_NEAR(card.idle_ms, 1000, 5);
  card.settle(first.settled_clock_mhz);
  EXPECT_NEAR(card.idle_ms, 1000, 10);
}

TEST(card_pacer, idles_as_long_as_a_paced_sample_took_up_to_a_limit) {
  scripted_idling card;
  card_pacer pacer = card.pacer();
  pacer.after_sample(8e6, false);
  EXPECT_EQ(card.idle_ms, 0);
  pacer.after_sample(8e6, true);
  EXPECT_EQ(card.idle_ms, 8);
  pacer.after_sample(5e9, true);
  EXPECT_EQ(card.idle_ms, 208);
}

TEST(card_pacer, a_second_look_tells_a_visitor_from_a_stray) {
  scripted_idling stray{.interruptions = [](double idle_ms) { return idle_ms == 0 ? 1 : 0; }};
  EXPECT_FALSE(stray.settle().has_visitor());
  scripted_idling visited{.interruptions = [](double) { return 1; }};
  EXPECT_TRUE(visited.settle().has_visitor());
  EXPECT_LT(visited.idle_ms, 100);
}

}  // namespace
}  // namespace perfcheck
