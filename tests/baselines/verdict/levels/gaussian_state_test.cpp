#include "baselines/verdict/levels/gaussian_state.hpp"

#include <gtest/gtest.h>

namespace perfcheck {
namespace {

TEST(gaussian_state, measurements_average_by_their_precision) {
  gaussian_state state;
  state.add_unknown();
  state.reset(0, {10, 1});
  state.observe({{0}}, {14, 3});
  EXPECT_DOUBLE_EQ(state.mean(0), 11);
  EXPECT_DOUBLE_EQ(state.of({{0}}).variance, 0.75);
}

TEST(gaussian_state, a_sum_can_be_known_better_than_its_parts) {
  gaussian_state state;
  state.add_unknown();
  state.reset(0, {0, 4});
  state.assign(state.add_unknown(), {{0, -1}}, {7, 0.01});
  EXPECT_DOUBLE_EQ(state.of({{1}}).variance, 4.01);
  EXPECT_NEAR(state.of({{0}, {1}}).variance, 0.01, 1e-12);
  state.observe({{0}}, {2, 0});
  EXPECT_DOUBLE_EQ(state.mean(1), 5);
}

}  // namespace
}  // namespace perfcheck
