#include "harness/tracer/injected/memory_blocks.hpp"

#include <gmock/gmock.h>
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

using testing::ElementsAre;
using testing::IsEmpty;

TEST(mapped_blocks, a_block_lives_until_its_handle_and_all_its_mappings_are_gone) {
  mapped_blocks blocks;
  const std::uint64_t block = blocks.create(7);
  blocks.map(1000, 100, 7);
  blocks.map(2000, 100, 7);
  EXPECT_THAT(blocks.unmap(1000, 100), IsEmpty());
  EXPECT_THAT(blocks.release(7), IsEmpty());
  EXPECT_THAT(blocks.unmap(2000, 100), ElementsAre(block));
}

TEST(mapped_blocks, one_unmapping_frees_a_pool_that_grew_by_blocks_under_one_handle) {
  mapped_blocks blocks;
  mapped_blocks::numbers made;
  for (const std::uint64_t address : {1000, 1100, 1200}) {
    made.push_back(blocks.create(7));
    blocks.map(address, 100, 7);
    EXPECT_THAT(blocks.release(7), IsEmpty());
  }
  EXPECT_THAT(blocks.unmap(1000, 200), ElementsAre(made[0], made[1]));
  EXPECT_NE(made[0], made[1]);
}

TEST(mapped_blocks, a_retained_handle_needs_a_release_of_its_own) {
  mapped_blocks blocks;
  const std::uint64_t block = blocks.create(7);
  blocks.map(1000, 100, 7);
  blocks.retain(7, 1099);
  blocks.retain(8, 1100);  // of memory that is not ours
  EXPECT_THAT(blocks.unmap(1000, 100), IsEmpty());
  EXPECT_THAT(blocks.release(7), IsEmpty());
  EXPECT_THAT(blocks.release(7), ElementsAre(block));
}

TEST(mapped_blocks, a_handle_may_be_reused_before_its_release_is_told) {
  mapped_blocks blocks;
  const std::uint64_t first = blocks.create(7);
  const std::uint64_t second = blocks.create(7);
  blocks.map(1000, 100, 7);
  EXPECT_THAT(blocks.release(7), ElementsAre(first));
  EXPECT_THAT(blocks.release(7), IsEmpty());
  EXPECT_THAT(blocks.unmap(1000, 100), ElementsAre(second));
}

TEST(mapped_blocks, imported_memory_frees_nothing) {
  mapped_blocks blocks;
  blocks.map(1000, 100, 7);
  EXPECT_THAT(blocks.release(7), IsEmpty());
  EXPECT_THAT(blocks.unmap(1000, 100), IsEmpty());
}

}  // namespace
}  // namespace perfcheck::tracer
