#include "baselines/verdict/statistics/profile_changes.hpp"

#include <gmock/gmock.h>

namespace perfcheck {
namespace {

traced_operation kernel_between(std::int64_t start_ns, std::int64_t end_ns,
                                const std::string& name = "add") {
  return {.name = name, .signature = name + "(int)", .start_ns = start_ns, .end_ns = end_ns};
}

case_profile profile_of(const std::vector<traced_operation>& operations, int batch = 1) {
  return summarize_trace(std::vector(4, traced_sample{.operations = operations}), batch);
}

TEST(summarize_trace, overlapping_streams_leave_no_gap) {
  const case_profile profile =
      profile_of({kernel_between(0, 900), kernel_between(100, 200), kernel_between(1000, 1500)});
  EXPECT_EQ(profile.gaps.ns, 100);
  EXPECT_EQ(profile.span.ns, 1500);
  EXPECT_EQ(profile.operations.at(0).time.ns, 1500);
  EXPECT_EQ(profile.operations.at(0).launches, 3);
}

TEST(summarize_trace, a_batch_is_shown_for_one_call) {
  const case_profile profile = profile_of({kernel_between(0, 500), kernel_between(500, 1000)}, 2);
  EXPECT_EQ(profile.operations.at(0).time.ns, 500);
  EXPECT_EQ(profile.operations.at(0).launches, 1);
}

TEST(changed_operations, follows_a_kernel_whose_signature_changed) {
  traced_operation after = kernel_between(0, 9000);
  after.signature = "add(long)";
  after.launch.shared_bytes = 64;
  const auto changes =
      changed_operations(profile_of({kernel_between(0, 5000)}), profile_of({after}));
  ASSERT_EQ(changes.size(), 1U);
  EXPECT_THAT(changes[0].quantities,
              testing::ElementsAre(profile_quantity::time, profile_quantity::shared_memory));
}

TEST(changed_operations, lists_new_and_gone_kernels_but_not_jitter) {
  const auto changes =
      changed_operations(profile_of({kernel_between(0, 50'000), kernel_between(0, 700, "old")}),
                         profile_of({kernel_between(0, 50'300), kernel_between(0, 800, "fresh")}));
  ASSERT_EQ(changes.size(), 2U);
  EXPECT_EQ(changes[0].either().name, "fresh");
  EXPECT_FALSE(changes[0].baseline);
  EXPECT_FALSE(changes[1].candidate);
}

TEST(gaps_differ, sees_a_wait_between_kernels) {
  const case_profile tight = profile_of({kernel_between(0, 5000), kernel_between(6000, 9000)});
  EXPECT_FALSE(
      gaps_differ(tight, profile_of({kernel_between(0, 5000), kernel_between(6200, 9200)})));
  EXPECT_TRUE(
      gaps_differ(tight, profile_of({kernel_between(0, 5000), kernel_between(16'000, 19'000)})));
}

}  // namespace
}  // namespace perfcheck
