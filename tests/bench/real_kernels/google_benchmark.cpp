// The workloads as a program that knows nothing of perfcheck would time them.

#include <benchmark/benchmark.h>

#include "tests/bench/real_kernels/workloads.hpp"

namespace {

void timed_by_events(benchmark::State& state, const real_kernels::workload& workload) {
  const real_kernels::launcher launch = workload.prepare(100 + EXTRA_WORK_PERCENT);
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  while (state.KeepRunning()) {
    cudaEventRecord(start);
    launch(nullptr);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, start, stop);
    state.SetIterationTime(milliseconds / 1e3);
  }
  cudaEventDestroy(start);
  cudaEventDestroy(stop);
}

}  // namespace

int main(int argc, char** argv) {
  for (const real_kernels::workload& each : real_kernels::all_workloads()) {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the registry owns it
    benchmark::RegisterBenchmark(each.name.c_str(), timed_by_events, each)->UseManualTime();
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
