#include "baselines/kernel_code/occupancy.hpp"

#include <gtest/gtest.h>

#if __has_include(<cuda_occupancy.h>)
#include <cuda_occupancy.h>
#endif

namespace perfcheck {
namespace {

TEST(occupancy, is_limited_by_registers_shared_memory_or_blocks) {
  EXPECT_EQ(theoretical_occupancy({.registers = 32}, 90, 256), 1);
  EXPECT_EQ(theoretical_occupancy({.registers = 33}, 90, 256), 0.75);
  EXPECT_EQ(theoretical_occupancy({.registers = 65}, 90, 1024), 0);
  EXPECT_EQ(theoretical_occupancy({.registers = 8, .shared_bytes = 49'152}, 90, 256), 0.5);
  EXPECT_EQ(theoretical_occupancy({.registers = 8}, 90, 32), 0.5);
  EXPECT_EQ(theoretical_occupancy({.registers = 8}, 999, 32), std::nullopt);
}

#if __has_include(<cuda_occupancy.h>)
struct card_limits {
  int architecture;
  int threads;
  std::size_t shared_kib;
};

// Nothing if this toolkit is older than the card.
std::optional<double> toolkit_occupancy(const card_limits& card, const kernel_resources& kernel,
                                        int block_size) {
  cudaOccDeviceProp device;
  device.computeMajor = card.architecture / 10;
  device.computeMinor = card.architecture % 10;
  device.maxThreadsPerBlock = 1024;
  device.maxThreadsPerMultiprocessor = card.threads;
  device.regsPerBlock = device.regsPerMultiprocessor = 65'536;
  device.warpSize = 32;
  device.numSms = 1;
  device.sharedMemPerBlock = device.sharedMemPerBlockOptin = 49'152;
  device.sharedMemPerMultiprocessor = card.shared_kib * 1024;
  device.reservedSharedMemPerBlock = card.architecture >= 80 ? 1024 : 0;
  cudaOccFuncAttributes function;
  function.maxThreadsPerBlock = 1024;
  function.numRegs = static_cast<int>(kernel.registers);
  function.sharedSizeBytes = kernel.shared_bytes;
  const cudaOccDeviceState state;
  cudaOccResult result{};
  if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &function, &state, block_size, 0) !=
      CUDA_OCC_SUCCESS)
    return std::nullopt;
  const int warps = result.activeBlocksPerMultiprocessor * ((block_size + 31) / 32);
  return warps / (card.threads / 32.0);
}

TEST(occupancy, agrees_with_the_toolkits_calculator) {
  const std::vector<card_limits> cards{
      {70, 2048, 96},   {75, 1024, 64},   {80, 2048, 164},  {86, 1536, 100},  {87, 1536, 164},
      {88, 1536, 100},  {89, 1536, 100},  {90, 2048, 228},  {100, 2048, 228}, {101, 1536, 228},
      {103, 2048, 228}, {110, 1536, 228}, {120, 1536, 100}, {121, 1536, 100}};
  int compared = 0;
  for (const card_limits& card : cards) {
    for (std::int64_t step = 0; step < 2000; ++step) {
      const kernel_resources kernel{.registers = 1 + step * 7 % 255,
                                    .shared_bytes = step % 3 == 0 ? 0 : step * 997 % 49'152};
      const auto block_size = static_cast<int>(1 + step * 31 % 1024);
      const auto expected = toolkit_occupancy(card, kernel, block_size);
      if (!expected) continue;
      ++compared;
      ASSERT_EQ(theoretical_occupancy(kernel, card.architecture, block_size), expected)
          << "sm_" << card.architecture << ", step " << step;
    }
  }
  EXPECT_GE(compared, 14'000);
}
#endif

}  // namespace
}  // namespace perfcheck
