#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

#include "planted.hpp"

// Each fault has the name of the case that it spoils.
constexpr bool is_planted(std::string_view fault) {
  return std::string_view{FAULTS}.find(fault) != std::string_view::npos;
}

void launch_fill(float* values, int count, cudaStream_t stream);
void launch_add(const float* a, const float* b, float* sum, int count, int blocks,
                cudaStream_t stream);
void launch_mix(const float* values, float* mixed, int count, cudaStream_t stream);
void launch_transpose(const float* matrix, float* transposed, int side, cudaStream_t stream);
void launch_scale(const float* matrix, float* scaled, int side, cudaStream_t stream);

constexpr int block_threads = 256;
constexpr int blocks_for(int count) { return (count + block_threads - 1) / block_threads; }
