#include "baselines/model/case_metric.hpp"

#include <gtest/gtest.h>

namespace perfcheck {
namespace {

TEST(case_metric, tells_its_kind_and_keeps_its_text) {
  using enum metric_kind;
  for (const auto& [text, kind] : {std::pair{"time", metric_kind::time},
                                   {"time#3", position},
                                   {"time#03", position},
                                   {"launches", metric_kind::footprint_counter},
                                   {"time#0", own_counter},
                                   {"time#warm-up", own_counter},
                                   {"±time", own_counter},
                                   {"", own_counter}}) {
    EXPECT_EQ(case_metric{text}.kind(), kind) << text;
    EXPECT_EQ(case_metric{text}.text(), text);
  }
}

TEST(case_metric, positions_have_numbers_but_are_ordered_as_text) {
  EXPECT_EQ(case_metric::of_position(12), case_metric{"time#12"});
  EXPECT_EQ(case_metric{"time#12"}.position(), 12U);
  EXPECT_EQ(time_metric.position(), 0U);
  EXPECT_LT(case_metric::of_position(12), case_metric::of_position(3));
}

}  // namespace
}  // namespace perfcheck
