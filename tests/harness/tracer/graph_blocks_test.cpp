#include "harness/tracer/injected/memory_blocks.hpp"

#include <gtest/gtest.h>

namespace perfcheck::tracer {
namespace {

constexpr block_change takes_output{.address = 1000, .bytes = 64};
constexpr block_change frees_output{.is_release = true, .address = 1000};
constexpr int producer = 0;
constexpr int consumer = 0;

TEST(graph_blocks, a_launch_first_frees_what_the_last_one_left) {
  graph_blocks blocks;
  blocks.define(&producer, {takes_output});
  EXPECT_EQ(blocks.launch(&producer), block_changes{takes_output});
  EXPECT_EQ(blocks.launch(&consumer), block_changes{});
  EXPECT_EQ(blocks.launch(&producer), (block_changes{frees_output, takes_output}));
}

TEST(graph_blocks, a_call_or_another_graph_may_free_a_block) {
  graph_blocks blocks;
  blocks.define(&producer, {takes_output});
  blocks.define(&consumer, {frees_output});
  blocks.launch(&producer);
  EXPECT_EQ(blocks.free(2000), block_changes{});
  EXPECT_EQ(blocks.free(1000), block_changes{frees_output});
  EXPECT_EQ(blocks.launch(&producer), block_changes{takes_output});
  EXPECT_EQ(blocks.launch(&consumer), block_changes{frees_output});
  EXPECT_EQ(blocks.free(1000), block_changes{});
}

}  // namespace
}  // namespace perfcheck::tracer
