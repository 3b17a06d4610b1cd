#include "harness/timing/gpu/case_isolation.hpp"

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

context_settings::context_settings() : found_(read()) {}

context_settings::values context_settings::read() {
  values now;
  for (std::size_t i = 0; i < limits.size(); ++i) cudaDeviceGetLimit(&now.limit[i], limits[i]);
  cudaDeviceGetCacheConfig(&now.cache_preference);
  int device = 0;
  if (cudaGetDevice(&device) == cudaSuccess &&
      cudaDeviceGetDefaultMemPool(&now.pool, device) == cudaSuccess)
    cudaMemPoolGetAttribute(now.pool, cudaMemPoolAttrReleaseThreshold, &now.bytes_kept_in_pool);
  (void)cudaGetLastError();
  return now;
}

context_settings::~context_settings() {
  const values now = read();
  for (std::size_t i = 0; i < limits.size(); ++i) {
    if (now.limit[i] != found_.limit[i]) cudaDeviceSetLimit(limits[i], found_.limit[i]);
  }
  if (now.cache_preference != found_.cache_preference)
    cudaDeviceSetCacheConfig(found_.cache_preference);
  if (now.bytes_kept_in_pool != found_.bytes_kept_in_pool) {
    cudaMemPoolSetAttribute(now.pool, cudaMemPoolAttrReleaseThreshold, &found_.bytes_kept_in_pool);
    cudaMemPoolTrimTo(now.pool, found_.bytes_kept_in_pool);
  }
  clear_access_window(cudaStreamLegacy);
  clear_access_window(cudaStreamPerThread);
  release_persisting_lines();
}

void release_persisting_lines() {
  if (cudaCtxResetPersistingL2Cache() != cudaSuccess) (void)cudaGetLastError();
}

void clear_access_window(cudaStream_t stream) {
  cudaStreamAttrValue window{};
  if (cudaStreamGetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &window) ==
          cudaSuccess &&
      window.accessPolicyWindow.num_bytes > 0) {
    window = {};
    cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &window);
  }
  (void)cudaGetLastError();
}

void fill_allocator_gaps() {
  if (!fill_gap(smallest_buffer_bytes)) return;
  for (std::size_t bytes = block_bytes / 2; bytes >= smallest_buffer_bytes; bytes /= 2) {
    for (int filled = 0; filled < most_gaps_of_a_size && fill_gap(bytes);) ++filled;
  }
}

}  // namespace perfcheck
