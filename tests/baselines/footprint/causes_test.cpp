#include "baselines/footprint/causes.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "baselines/kernel_code/kernel_names.hpp"
#include "reports/footprint/cause_wording.hpp"

namespace perfcheck {
namespace {

launched_kernel kernel(const std::string& name, const std::string& code = "a", int blocks = 8) {
  return {name, code, {{blocks, 1, 1}, {256, 1, 1}, 58}, 0, 1};
}

case_footprint of(std::vector<launched_kernel> kernels) {
  return {.kernels = std::move(kernels), .peak_device_bytes = 1e6};
}

std::string told(const case_footprint& baseline, const case_footprint& candidate) {
  return causes_text(causes_between(baseline, candidate));
}

TEST(causes, a_spill_comes_before_what_else_changed) {
  case_footprint spilling = of({kernel("add", "b", 16), kernel("mix", "c")});
  spilling.kernels[1].launch.registers = 32;
  spilling.kernels[1].launch.local_bytes = spilling.kernels[1].spill_bytes = 152;
  EXPECT_EQ(told(of({kernel("add", "b"), kernel("mix")}), spilling),
            "mix: registers 58 → 32, spills 152 B; add: grid 8 → 16");
}

TEST(causes, a_rename_alone_is_none_and_other_code_is_one) {
  const case_footprint before = of({kernel("first"), kernel("second", "b")});
  EXPECT_EQ(told(before, of({kernel("alpha", "b"), kernel("omega")})), "");
  EXPECT_EQ(told(before, of({kernel("first"), kernel("second", "c")})), "second: its code changed");
}

TEST(causes, follow_a_kernel_to_another_tile_and_to_another_name) {
  EXPECT_EQ(told(of({kernel("gemm<128>"), kernel("x", "x")}),
                 of({kernel("gemm<64>", "b", 32), kernel("y", "y")})),
            "gemm<64>: in place of gemm<128>, grid 8 → 32; y: in place of x");
}

TEST(causes, tell_launches_that_came_went_or_multiplied) {
  case_footprint more = of({kernel("add"), kernel("clear", "c")});
  more.kernels[0].launches = 16;
  EXPECT_EQ(told(of({kernel("add")}), more), "add: launches 1 → 16; clear: new, launches 1");
  EXPECT_EQ(told(more, of({kernel("add")})), "add: launches 16 → 1; clear: no longer launched");
}

TEST(causes, see_launches_move_between_two_grids) {
  case_footprint before = of({kernel("add"), kernel("add", "a", 4096)});
  case_footprint now = before;
  before.kernels[0].launches = now.kernels[1].launches = 9;
  EXPECT_EQ(told(before, now), "add: grid 8 (9×) and 4096 (1×) → 8 (1×) and 4096 (9×)");
}

TEST(causes, show_three_grids_and_count_the_rest) {
  case_footprint before = of({});
  for (const int blocks : {1, 2, 3, 4, 5}) before.kernels.push_back(kernel("add", "a", blocks));
  case_footprint now = before;
  now.kernels[4].launch.grid[0] = 6;
  EXPECT_EQ(told(before, now), "add: grid 1 and 2 and 5 and 2 more → 1 and 2 and 6 and 2 more");
}

TEST(causes, see_two_grids_swap_their_blocks) {
  case_footprint before = of({kernel("add"), kernel("add", "a", 4096)});
  case_footprint now = before;
  before.kernels[0].launch.block[0] = now.kernels[1].launch.block[0] = 32;
  EXPECT_EQ(told(before, now),
            "add: grid 8 with block 32 and 0 B shared → 8 with block 256 and 0 B shared");
}

TEST(causes, code_that_was_not_seen_is_neither_changed_nor_renamed) {
  EXPECT_EQ(told(of({kernel("add")}), of({kernel("add", "")})), "");
  EXPECT_EQ(told(of({kernel("add", "")}), of({kernel("sum", "")})), "sum: in place of add");
}

TEST(causes, tell_copies_waits_and_memory) {
  case_footprint before = of({});
  before.copies = {{"copy device to device", 1, 4096}};
  case_footprint now = before;
  now.copies = {{"copy device to device", 2, 8192}};
  now.syncs = 1;
  now.peak_device_bytes = 1e6 + 8;
  EXPECT_EQ(told(before, now),
            "1 more synchronisation; copy device to device: count 1 → 2, size 4.096 kB → 8.192 kB; "
            "peak device memory 1000000 → 1000008");
}

TEST(causes, many_are_counted) {
  std::vector<launched_kernel> before;
  std::vector<launched_kernel> now;
  for (int i = 0; i < 50; ++i) {
    before.push_back(kernel("kernel" + std::to_string(i), "old" + std::to_string(i)));
    now.push_back(kernel("kernel" + std::to_string(i), "new" + std::to_string(i)));
  }
  EXPECT_EQ(causes_between(of(before), of(now)).size(), 50);
  EXPECT_THAT(told(of(before), of(now)), testing::EndsWith("; and 45 other changes"));
}

TEST(causes, fusing_kernels_or_pinning_a_copy_is_no_greater_use) {
  const auto uses_more = [](const case_footprint& baseline, const case_footprint& candidate) {
    std::vector<case_verdict> rows(1);
    rows[0].baseline_footprint = std::make_shared<case_footprint>(baseline);
    rows[0].candidate_footprint = std::make_shared<case_footprint>(candidate);
    add_causes(rows, {});
    return rows[0].uses_more;
  };
  const case_footprint apart = of({kernel("scale"), kernel("add", "b")});
  const case_footprint fused = of({kernel("fused", "c")});
  EXPECT_FALSE(uses_more(apart, fused));
  EXPECT_TRUE(uses_more(fused, apart));
  EXPECT_FALSE(uses_more({.kernels = fused.kernels}, fused));
  EXPECT_FALSE(uses_more({.copies = {{"copy (pageable)", 1, 8}}}, {.copies = {{"copy", 1, 8}}}));
}

RC_GTEST_PROP(causes, any_one_change_to_any_kernel_is_found, ()) {
  std::vector<launched_kernel> kernels;
  for (int i = *rc::gen::inRange(1, 6); i > 0; --i)
    kernels.push_back(kernel(*rc::gen::element<std::string>("a", "a<1>", "a<2>", "b"),
                             *rc::gen::element<std::string>("x", "y"), i));
  std::vector<launched_kernel> changed = kernels;
  launched_kernel& one = changed[*rc::gen::inRange<std::size_t>(0, changed.size())];
  kernel_launch& launch = one.launch;
  const std::array amounts{&launch.grid[1], &launch.block[2], &launch.registers,
                           &launch.shared_bytes, &launch.local_bytes};
  ++*amounts.at(*rc::gen::inRange<std::size_t>(0, amounts.size()));
  RC_ASSERT(!causes_between(of(kernels), of(changed)).empty());
}

TEST(kernel_names, a_long_name_keeps_its_tile) {
  const std::string arguments =
      "N7library31a_rather_long_policy_for_loadsXENS0_31a_rather_long_policy_for_storesENS0_5shape";
  const auto name_with = [&](const std::string& tile) {
    return names_of_kernel("_Z4gemmI" + arguments + "ILi" + tile + "ELi32EEEEvv").instance;
  };
  EXPECT_THAT(name_with("128"), testing::MatchesRegex("gemm<.*…128,32…[0-9a-f]{6}"));
  EXPECT_THAT(name_with("64"), testing::HasSubstr("…64,32…"));
}

}  // namespace
}  // namespace perfcheck
