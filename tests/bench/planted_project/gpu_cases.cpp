#include <perfcheck/perfcheck.hpp>

#include <memory>
#include <stdexcept>

#include "gpu_kernels.hpp"

namespace {

using device_floats = std::unique_ptr<float, cudaError_t (*)(void*)>;

void require(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

device_floats filled(int count) {
  void* memory = nullptr;
  require(cudaMalloc(&memory, count * sizeof(float)));
  device_floats values{static_cast<float*>(memory), cudaFree};
  launch_fill(values.get(), count, nullptr);
  require(cudaDeviceSynchronize());
  return values;
}

void measure_add(benchmark::State& state, int count, int blocks) {
  const device_floats a = filled(count), b = filled(count), sum = filled(count);
  perfcheck::gpu_case(state).measure(
      [&](cudaStream_t stream) { launch_add(a.get(), b.get(), sum.get(), count, blocks, stream); });
}

void work(benchmark::State& state) {
  constexpr int count = 400'000 * WORK_PERCENT;
  measure_add(state, count, blocks_for(count));
}
BENCHMARK(work)->Apply(perfcheck::on_gpu);

void grid(benchmark::State& state) {
  constexpr int count = 1 << 21;
  measure_add(state, count, is_planted("grid") ? 65'535 : blocks_for(count));
}
BENCHMARK(grid)->Apply(perfcheck::on_gpu);

// The kernel at fault runs beside one that is not.
void spill(benchmark::State& state) {
  constexpr int count = 1 << 20;
  const device_floats values = filled(count), mixed = filled(count), sum = filled(count);
  perfcheck::gpu_case(state).measure([&](cudaStream_t stream) {
    launch_mix(values.get(), mixed.get(), count, stream);
    launch_add(values.get(), mixed.get(), sum.get(), count, blocks_for(count), stream);
  });
}
BENCHMARK(spill)->Apply(perfcheck::on_gpu);

void copy(benchmark::State& state) {
  constexpr int count = 1 << 22;
  const device_floats values = filled(count), staged = filled(count), sum = filled(count);
  perfcheck::gpu_case(state).measure([&](cudaStream_t stream) {
    for (int copies = is_planted("copy") ? 2 : 1; copies > 0; --copies) {
      require(cudaMemcpyAsync(staged.get(), values.get(), count * sizeof(float),
                              cudaMemcpyDeviceToDevice, stream));
    }
    launch_add(values.get(), staged.get(), sum.get(), count, blocks_for(count), stream);
  });
}
BENCHMARK(copy)->Apply(perfcheck::on_gpu);

void on_matrix(benchmark::State& state, decltype(launch_scale)* launch) {
  constexpr int side = 2048;
  const device_floats matrix = filled(side * side), result = filled(side * side);
  perfcheck::gpu_case(state).measure(
      [&](cudaStream_t stream) { launch(matrix.get(), result.get(), side, stream); });
}
BENCHMARK_CAPTURE(on_matrix, tile, launch_transpose)->Name("tile")->Apply(perfcheck::on_gpu);
BENCHMARK_CAPTURE(on_matrix, access, launch_scale)->Name("access")->Apply(perfcheck::on_gpu);

void synchronise(benchmark::State& state) {
  constexpr int count = 1 << 20;
  const device_floats a = filled(count), b = filled(count), sum = filled(count);
  perfcheck::gpu_case(state).measure([&](cudaStream_t stream) {
    launch_add(a.get(), b.get(), sum.get(), count, blocks_for(count), stream);
    if (is_planted("sync")) require(cudaDeviceSynchronize());
  });
}
BENCHMARK(synchronise)->Name("sync")->Apply(perfcheck::on_gpu);

void workspace(benchmark::State& state) {
  constexpr int count = 1 << 22;
  const device_floats scratch = filled(is_planted("workspace") ? count + (1 << 26) : count);
  measure_add(state, count, blocks_for(count));
}
BENCHMARK(workspace)->Apply(perfcheck::on_gpu);

void loop(benchmark::State& state) {
  constexpr int count = 1 << 21;
  constexpr int chunk = is_planted("loop") ? count / 16 : count;
  const device_floats a = filled(count), b = filled(count), sum = filled(count);
  perfcheck::gpu_case(state).measure([&](cudaStream_t stream) {
    for (int i = 0; i < count; i += chunk)
      launch_add(a.get() + i, b.get() + i, sum.get() + i, chunk, blocks_for(chunk), stream);
  });
}
BENCHMARK(loop)->Apply(perfcheck::on_gpu);

}  // namespace

PERFCHECK_MAIN();
