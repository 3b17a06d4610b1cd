// One of ten like executables. A show gives one of them more work.

#include <perfcheck/perfcheck.hpp>

constexpr int extra_percent = 0;

__device__ float chain_result;

__global__ void chain(float factor, int steps) {
  float value = factor;
  for (int step = 0; step < steps; ++step) value = value * factor + factor;
  chain_result = value;
}

void chain_case(benchmark::State& state) {
  const int steps = static_cast<int>(state.range(0)) * (100 + extra_percent);
  perfcheck::gpu_case timed(state);
  timed.measure([&](cudaStream_t stream) { chain<<<132, 256, 0, stream>>>(0.5F, steps); });
}
BENCHMARK(chain_case)->Name("chain")->Arg(200)->Arg(400)->Arg(800)->Apply(perfcheck::on_gpu);

PERFCHECK_MAIN();
