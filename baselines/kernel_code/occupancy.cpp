#include "baselines/kernel_code/occupancy.hpp"

#include <algorithm>

namespace perfcheck {
namespace {

struct multiprocessor {
  int architecture;
  std::int64_t warps;
  std::int64_t blocks;
  std::int64_t shared_kib;
};

// As the toolkit has them: warps in ptxas's limits on launch bounds, the rest in cuda_occupancy.h.
constexpr auto multiprocessors = std::to_array<multiprocessor>({
    {70, 64, 32, 96},
    {72, 64, 32, 96},
    {75, 32, 16, 64},
    {80, 64, 32, 164},
    {86, 48, 16, 100},
    {87, 48, 16, 164},
    {88, 48, 16, 100},
    {89, 48, 24, 100},
    {90, 64, 32, 228},
    {100, 64, 32, 228},
    {101, 48, 24, 228},  // what CUDA 12 calls sm_110
    {103, 64, 32, 228},
    {110, 48, 24, 228},
    {120, 48, 24, 100},
    {121, 48, 24, 100},
});

constexpr std::int64_t warp_threads = 32;
constexpr std::int64_t partitions = 4;  // each has its own registers
constexpr std::int64_t partition_registers = 16'384;
constexpr std::int64_t register_unit = 256;

std::int64_t rounded_up(std::int64_t amount, std::int64_t unit) {
  return (std::max<std::int64_t>(amount, 1) + unit - 1) / unit * unit;
}

}  // namespace

std::optional<double> theoretical_occupancy(const kernel_resources& kernel, int architecture,
                                            std::int64_t block_size) {
  const auto* sm = std::ranges::find(multiprocessors, architecture, &multiprocessor::architecture);
  if (sm == multiprocessors.end()) return std::nullopt;
  const std::int64_t block_warps = rounded_up(block_size, warp_threads) / warp_threads;
  const std::int64_t warps_by_registers =
      partition_registers / rounded_up(kernel.registers * warp_threads, register_unit) * partitions;
  // From sm_80 on, the system takes a kilobyte for each block.
  const std::int64_t block_shared = architecture >= 80 ? rounded_up(kernel.shared_bytes + 1024, 128)
                                                       : rounded_up(kernel.shared_bytes, 256);
  const std::int64_t blocks =
      std::min({sm->blocks, sm->warps / block_warps, warps_by_registers / block_warps,
                sm->shared_kib * 1024 / block_shared});
  return static_cast<double>(blocks * block_warps) / static_cast<double>(sm->warps);
}

}  // namespace perfcheck
