#include "support/console.hpp"

#include <gtest/gtest.h>

namespace perfcheck {
namespace {

TEST(progress_bar, the_time_left_follows_the_pace_so_far) {
  EXPECT_EQ(time_left(0.25, 10), "about 30 s left");
  EXPECT_EQ(time_left(0.1, 60), "about 9 min left");
  EXPECT_EQ(time_left(0.5, 9000), "about 2.5 h left");
}

TEST(progress_bar, a_start_or_an_end_tells_no_time) {
  EXPECT_EQ(time_left(0.5, 1), "");
  EXPECT_EQ(time_left(0, 60), "");
  EXPECT_EQ(time_left(1, 60), "");
}

}  // namespace
}  // namespace perfcheck
