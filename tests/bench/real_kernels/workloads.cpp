#include "tests/bench/real_kernels/workloads.hpp"

#include "kernels/gpu/add.hpp"
#include "tests/bench/real_kernels/buffers.hpp"
#include "tests/bench/real_kernels/kernels.hpp"

namespace real_kernels {
namespace {

// A hundredth of the depth is a whole number of cuBLAS's tiles.
workload gemm(int side, int depth) {
  return {"gemm/" + std::to_string(side),
          [=](int percent) { return prepare_gemm(side, depth / 100 * percent); }};
}

launcher prepare_multiply_add(int percent) {
  constexpr int count = 1 << 20;
  return [=, values = make_buffer(count, fill_with_floats)](cudaStream_t stream) {
    multiply_add(values.get(), count, 20 * percent, stream);
  };
}

launcher prepare_radix_sort(int percent) {
  const int count = 160'000 * percent;
  const auto keys = make_buffer(count, fill_with_bits);
  const auto sorted = make_buffer<std::uint32_t>(count);
  std::size_t bytes = 0;
  radix_sort(nullptr, bytes, keys.get(), sorted.get(), count, nullptr);
  return [=, scratch = make_buffer<char>(bytes)](cudaStream_t stream) mutable {
    radix_sort(scratch.get(), bytes, keys.get(), sorted.get(), count, stream);
  };
}

launcher prepare_histogram(int percent) {
  constexpr unsigned bins = 1 << 16;
  const int count = 160'000 * percent;
  return [=, keys = make_buffer(count, fill_with_bits), totals = make_buffer(bins, fill_with_bits)](
             cudaStream_t stream) { histogram(keys.get(), count, totals.get(), bins, stream); };
}

launcher prepare_gather(int percent) {
  constexpr unsigned table_size = 1 << 27;
  const int count = 80'000 * percent;
  return [=, table = make_buffer(table_size, fill_with_floats),
          places = make_buffer(count, fill_with_bits),
          out = make_buffer<float>(count)](cudaStream_t stream) {
    gather(table.get(), table_size, places.get(), out.get(), count, stream);
  };
}

launcher prepare_cooperative_grid(int percent) {
  constexpr int count = 1 << 20;
  return [=, values = make_buffer(count, fill_with_floats),
          spare = make_buffer<float>(count)](cudaStream_t stream) {
    smooth_cooperatively(values.get(), spare.get(), count, percent, stream);
  };
}

launcher prepare_launch_chain(int percent) {
  constexpr int count = 1 << 16;
  return [=, values = make_buffer(count, fill_with_floats),
          spare = make_buffer<float>(count)](cudaStream_t stream) {
    float* from = values.get();
    float* to = spare.get();
    for (int launch = 0; launch < percent; ++launch, std::swap(from, to)) {
      smooth_once(from, to, count, stream);
    }
  };
}

launcher prepare_pooled_add(int percent) {
  const std::size_t count = std::size_t{320'000} * percent;
  // Without this the pool gives its memory back at every synchronisation.
  cudaMemPool_t pool = nullptr;
  std::uint64_t keep_all = UINT64_MAX;
  workloads::check(cudaDeviceGetDefaultMemPool(&pool, 0), "cannot get the pool");
  workloads::check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_all),
                   "cannot set up the pool");
  return [=, inputs = make_buffer(2 * count, fill_with_floats)](cudaStream_t stream) {
    void* sum = nullptr;
    workloads::check(cudaMallocAsync(&sum, count * sizeof(float), stream), "cannot allocate");
    workloads::add_textbook({inputs.get(), inputs.get() + count, static_cast<float*>(sum), count},
                            stream);
    workloads::check(cudaFreeAsync(sum, stream), "cannot free");
  };
}

}  // namespace

std::vector<workload> all_workloads() {
  return {gemm(2048, 6400),
          gemm(4096, 6400),
          gemm(8192, 6400),
          gemm(16384, 12800),
          {"multiply_add", prepare_multiply_add},
          {"radix_sort", prepare_radix_sort},
          {"histogram", prepare_histogram},
          {"gather", prepare_gather},
          {"cooperative_grid", prepare_cooperative_grid},
          {"launch_chain", prepare_launch_chain},
          {"pooled_add", prepare_pooled_add}};
}

}  // namespace real_kernels
