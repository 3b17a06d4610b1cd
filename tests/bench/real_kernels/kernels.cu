#include <cooperative_groups.h>

#include "kernels/gpu/memory.hpp"
#include "tests/bench/real_kernels/kernels.hpp"

namespace real_kernels {
namespace {

constexpr unsigned threads = 256;

unsigned blocks_for(std::size_t count) { return (count + threads - 1) / threads; }

__device__ std::size_t thread_index() { return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

// The high half of two rounds of multiply and fold.
__device__ std::uint32_t scrambled(std::uint64_t index) {
  index = (index + 1) * 0x9e3779b97f4a7c15ULL;
  return ((index ^ index >> 29) * 0xbf58476d1ce4e5b9ULL) >> 32;
}

__device__ float signed_fraction(std::uint64_t index) { return scrambled(index) * 0x1p-31F - 1; }

__device__ void draw(std::uint32_t& word, std::size_t index) { word = scrambled(index); }
__device__ void draw(float& value, std::size_t index) { value = signed_fraction(index); }
__device__ void draw(std::uint16_t& value, std::size_t index) {
  value = __float_as_uint(signed_fraction(index)) >> 16;
}

template <class T>
__global__ void fill_kernel(T* values, std::size_t count) {
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = thread_index(); i < count; i += stride) draw(values[i], i);
}

template <class T>
void fill(T* values, std::size_t count) {
  fill_kernel<<<4096, threads>>>(values, count);
  workloads::check(cudaGetLastError(), "cannot fill an input");
}

__global__ void multiply_add_kernel(float* values, int count, int steps) {
  const std::size_t i = thread_index();
  if (i >= count) return;
  // Four chains hide the latency. The map is chaotic, so the bits keep changing.
  float chains[4] = {values[i], values[i] * 0.9F, values[i] * 0.8F, values[i] * 0.7F};
#pragma unroll 20
  for (int step = 0; step < steps; ++step) {
    for (float& each : chains) each = fmaf(each, each, -1.9F);
  }
  values[i] = (chains[0] + chains[1] + chains[2] + chains[3]) / 8;
}

__global__ void histogram_kernel(const std::uint32_t* keys, int count, unsigned* totals,
                                 unsigned mask) {
  const std::size_t i = thread_index();
  if (i < count) atomicAdd(totals + (keys[i] & mask), 1);
}

__global__ void gather_kernel(const float* table, unsigned mask, const std::uint32_t* places,
                              float* out, int count) {
  const std::size_t i = thread_index();
  if (i < count) out[i] = table[places[i] & mask];
}

__device__ float smoothed(const float* values, int i, int count) {
  return (values[max(i - 1, 0)] + 2 * values[i] + values[min(i + 1, count - 1)]) / 4;
}

__global__ void smooth_kernel(const float* values, float* out, int count) {
  const int i = thread_index();
  if (i < count) out[i] = smoothed(values, i, count);
}

__global__ void cooperative_kernel(float* values, float* spare, int count, int steps) {
  const auto grid = cooperative_groups::this_grid();
  for (int step = 0; step < steps; ++step) {
    const float* from = step % 2 == 0 ? values : spare;
    float* to = step % 2 == 0 ? spare : values;
    for (int i = thread_index(); i < count; i += grid.size()) to[i] = smoothed(from, i, count);
    grid.sync();
  }
}

}  // namespace

void fill_with_bits(std::uint32_t* words, std::size_t count) { fill(words, count); }
void fill_with_floats(float* values, std::size_t count) { fill(values, count); }
void fill_with_bf16(std::uint16_t* values, std::size_t count) { fill(values, count); }

void multiply_add(float* values, int count, int steps, cudaStream_t stream) {
  multiply_add_kernel<<<blocks_for(count), threads, 0, stream>>>(values, count, steps);
}

void histogram(const std::uint32_t* keys, int count, unsigned* totals, unsigned bins,
               cudaStream_t stream) {
  histogram_kernel<<<blocks_for(count), threads, 0, stream>>>(keys, count, totals, bins - 1);
}

void gather(const float* table, unsigned table_size, const std::uint32_t* places, float* out,
            int count, cudaStream_t stream) {
  gather_kernel<<<blocks_for(count), threads, 0, stream>>>(table, table_size - 1, places, out,
                                                           count);
}

void smooth_cooperatively(float* values, float* spare, int count, int steps, cudaStream_t stream) {
  int processors = 0;
  workloads::check(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0),
                   "cannot count the SMs");
  void* arguments[] = {&values, &spare, &count, &steps};
  workloads::check(cudaLaunchCooperativeKernel(cooperative_kernel, 4 * processors, threads,
                                               arguments, 0, stream),
                   "cannot launch a cooperative grid");
}

void smooth_once(const float* values, float* out, int count, cudaStream_t stream) {
  smooth_kernel<<<blocks_for(count), threads, 0, stream>>>(values, out, count);
}

}  // namespace real_kernels
