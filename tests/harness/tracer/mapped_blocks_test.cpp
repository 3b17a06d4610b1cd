#include "harness/tracer/injected/memory_blocks.hpp"

#include <gmock/gmock.h>

namespace perfcheck::tracer {
namespace {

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
