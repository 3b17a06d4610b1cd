#include "harness/timing/gpu/allocator_gaps.hpp"

#include <cuda_runtime_api.h>

#include <cstdint>

namespace perfcheck {
namespace {

constexpr std::size_t block_bytes = 2 << 20;
constexpr std::size_t smallest_buffer_bytes = 512;
// An allocator that never starts a block, as under a sanitizer, must not be fed for ever.
constexpr int most_gaps_of_a_size = 16;

// Whether there was a gap of this size, which is now taken.
bool fill_gap(std::size_t bytes) {
  void* memory = nullptr;
  if (cudaMalloc(&memory, bytes) != cudaSuccess) {
    (void)cudaGetLastError();
    return false;
  }
  const bool starts_block = reinterpret_cast<std::uintptr_t>(memory) % block_bytes == 0;
  if (starts_block) (void)cudaFree(memory);
  return !starts_block;
}

}  // namespace

void fill_allocator_gaps() {
  if (!fill_gap(smallest_buffer_bytes)) return;
  for (std::size_t bytes = block_bytes / 2; bytes >= smallest_buffer_bytes; bytes /= 2) {
    for (int filled = 0; filled < most_gaps_of_a_size && fill_gap(bytes);) ++filled;
  }
}

}  // namespace perfcheck
