#include "baselines/model/timing_method.hpp"

#include <gtest/gtest.h>

namespace perfcheck {
namespace {

TEST(timing_method, keeps_any_text_and_is_ordered_by_it) {
  // Out of order, as the order in which texts were first seen must not matter.
  const std::array<std::string, 7> texts{"zeta/9 ±", "events/2", "", "events/1", "/", " ", "trace"};
  for (const std::string& one : texts) {
    EXPECT_EQ(timing_method{one}.text(), one);
    for (const std::string& other : texts) {
      EXPECT_EQ(timing_method{one} == timing_method{other}, one == other);
      EXPECT_EQ(timing_method{one} < timing_method{other}, one < other);
    }
  }
  EXPECT_EQ(timing_method{}, timing_method{""});
}

TEST(timing_method, knows_the_family_of_every_version) {
  for (const char* text : {"events/1", "events/2", "events/3", "graph/1", "sustained/1"})
    EXPECT_TRUE(timing_method{text}.has_footprint_counters()) << text;
  for (const char* text : {"", "stopwatch/1", "eventsource/1", "tracer/1", "my-kernel/1 MB/s"}) {
    const timing_method method{text};
    EXPECT_EQ(method.family(), method_family::unknown) << text;
    EXPECT_FALSE(method.is_rate() || method.is_of_a_kernel()) << text;
  }
  EXPECT_EQ(methods::pytest_benchmark.family(), method_family::pytest_benchmark);
  EXPECT_TRUE(timing_method{"graph/1"}.is_other_version_of(methods::graph));
  EXPECT_FALSE(methods::events.is_other_version_of(methods::graph));
  EXPECT_FALSE(methods::graph.is_other_version_of(methods::graph));
}

TEST(timing_method, only_the_detail_of_a_printed_one_is_a_unit) {
  const timing_method rate = methods::printed.with_detail("big items/s");
  EXPECT_EQ(rate.text(), "printed/1 big items/s");
  EXPECT_EQ(rate.rate_unit(), "big items/s");
  EXPECT_EQ(rate.as_shown(2e6), 500);
  EXPECT_EQ(methods::printed.as_shown(2e6), 2e6);

  const timing_method picked = timing_method::traced(true, true).with_detail("1a2b3c");
  EXPECT_EQ(picked.text(), "trace-overlap-kernel/1 1a2b3c");
  EXPECT_FALSE(picked.is_rate());
  EXPECT_TRUE(picked.is_traced() && picked.is_of_a_kernel());
  EXPECT_TRUE(timing_method::traced(true, false).has_footprint_counters());
}

}  // namespace
}  // namespace perfcheck
