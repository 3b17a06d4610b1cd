#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

namespace real_kernels {

// Seeded, and written by the card: gigabytes from the host would take longer than the samples.
void fill_with_bits(std::uint32_t* words, std::size_t count);
void fill_with_floats(float* values, std::size_t count);        // from -1 to 1
void fill_with_bf16(std::uint16_t* values, std::size_t count);  // likewise

void multiply_add(float* values, int count, int steps, cudaStream_t stream);
// `bins` and `table_size` are powers of two.
void histogram(const std::uint32_t* keys, int count, unsigned* totals, unsigned bins,
               cudaStream_t stream);
void gather(const float* table, unsigned table_size, const std::uint32_t* places, float* out,
            int count, cudaStream_t stream);
// One launch, whose grid waits for itself after each step.
void smooth_cooperatively(float* values, float* spare, int count, int steps, cudaStream_t stream);
void smooth_once(const float* values, float* out, int count, cudaStream_t stream);
// With null scratch, this only sets `scratch_bytes`.
void radix_sort(void* scratch, std::size_t& scratch_bytes, const std::uint32_t* keys,
                std::uint32_t* sorted, int count, cudaStream_t stream);

}  // namespace real_kernels
