#include <cub/device/device_radix_sort.cuh>

#include "kernels/gpu/memory.hpp"
#include "tests/bench/real_kernels/kernels.hpp"

void real_kernels::radix_sort(void* scratch, std::size_t& scratch_bytes, const std::uint32_t* keys,
                              std::uint32_t* sorted, int count, cudaStream_t stream) {
  workloads::check(
      cub::DeviceRadixSort::SortKeys(scratch, scratch_bytes, keys, sorted, count, 0, 32, stream),
      "cannot sort");
}
