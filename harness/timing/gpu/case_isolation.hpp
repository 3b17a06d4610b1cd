#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <cstddef>
#include <cstdint>

// Keeps what one case leaves in the context from changing the next one's time.
namespace perfcheck {

// The settings that outlast a case and change how fast the next one runs. This puts them back as it
// found them. A card may lack any of them, so it reports no errors.
class context_settings {
 public:
  context_settings();
  ~context_settings();
  context_settings(const context_settings&) = delete;
  context_settings& operator=(const context_settings&) = delete;

 private:
  static constexpr std::array limits{cudaLimitPersistingL2CacheSize,
                                     cudaLimitMaxL2FetchGranularity};
  struct values {
    std::array<std::size_t, limits.size()> limit{};
    cudaFuncCache cache_preference = cudaFuncCachePreferNone;
    cudaMemPool_t pool = nullptr;
    std::uint64_t bytes_kept_in_pool = 0;
  };
  static values read();

  values found_;
};

// Reading does not evict persisting lines, so this makes them ordinary ones.
void release_persisting_lines();
void clear_access_window(cudaStream_t stream);

// `cudaMalloc` packs small buffers into blocks, so what an earlier case or a library left allocated
// would shift the next case's buffers, and with them the L2 slices that they fall on. This fills
// the open blocks for good, so that every case starts at the beginning of one.
void fill_allocator_gaps();

}  // namespace perfcheck
