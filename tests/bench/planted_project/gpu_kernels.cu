#include "gpu_kernels.hpp"

constexpr bool spills = is_planted("spill");
constexpr bool walks_columns = is_planted("access");
constexpr int tile_side = is_planted("tile") ? 4 : 16;

__global__ void fill_values(float* values, int count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] = static_cast<float>(i * 2654435761U) * 0x1p-32F;
}

__global__ void add_vectors(const float* a, const float* b, float* sum, int count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) sum[i] = a[i] + b[i];
}

// Holds 48 values in registers. Two blocks of 1,024 threads leave a thread only 32.
__global__ void __launch_bounds__(spills ? 1024 : block_threads, spills ? 2 : 1)
    mix_values(const float* values, float* mixed, int count, int passes) {
  constexpr int held = 48;
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  float state[held];
#pragma unroll
  for (int k = 0; k < held; ++k) state[k] = values[i] + static_cast<float>(k);
#pragma unroll 1
  for (int pass = 0; pass < passes; ++pass) {
#pragma unroll
    for (int k = 0; k < held; ++k) state[k] = state[k] * 0.25F + state[(k + 7) % held] * 0.5F;
  }
  float total = 0;
#pragma unroll
  for (int k = 0; k < held; ++k) total += state[k];
  mixed[i] = total;
}

template <int Tile>
__global__ void transpose(const float* matrix, float* transposed, int side) {
  __shared__ float tile[Tile][Tile + 1];
  const unsigned row = blockIdx.y * Tile;
  const unsigned column = blockIdx.x * Tile;
  tile[threadIdx.y][threadIdx.x] = matrix[(row + threadIdx.y) * side + column + threadIdx.x];
  __syncthreads();
  transposed[(column + threadIdx.y) * side + row + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

__global__ void scale_matrix(const float* matrix, float* scaled, int side) {
  const unsigned along = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned i = walks_columns ? along * side + blockIdx.y : blockIdx.y * side + along;
  scaled[i] = 2 * matrix[i];
}

void launch_fill(float* values, int count, cudaStream_t stream) {
  fill_values<<<blocks_for(count), block_threads, 0, stream>>>(values, count);
}

void launch_add(const float* a, const float* b, float* sum, int count, int blocks,
                cudaStream_t stream) {
  add_vectors<<<blocks, block_threads, 0, stream>>>(a, b, sum, count);
}

void launch_mix(const float* values, float* mixed, int count, cudaStream_t stream) {
  mix_values<<<blocks_for(count), block_threads, 0, stream>>>(values, mixed, count, 16);
}

void launch_transpose(const float* matrix, float* transposed, int side, cudaStream_t stream) {
  const dim3 tiles(side / tile_side, side / tile_side);
  transpose<tile_side><<<tiles, dim3(tile_side, tile_side), 0, stream>>>(matrix, transposed, side);
}

void launch_scale(const float* matrix, float* scaled, int side, cudaStream_t stream) {
  scale_matrix<<<dim3(blocks_for(side), side), block_threads, 0, stream>>>(matrix, scaled, side);
}
