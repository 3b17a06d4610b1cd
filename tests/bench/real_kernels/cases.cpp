#include <perfcheck/perfcheck.hpp>

#include "tests/bench/real_kernels/workloads.hpp"

namespace {

void real_case(benchmark::State& state, const real_kernels::workload& workload, bool is_sustained) {
  perfcheck::gpu_case timed(state);
  if (is_sustained) timed.sustained();
  timed.measure(workload.prepare(100 + EXTRA_WORK_PERCENT));
}

}  // namespace

// A first argument of --sustained measures the workloads at steady power.
int main(int argc, char** argv) {
  const bool is_sustained = argc > 1 && argv[1] == std::string{"--sustained"};
  for (const real_kernels::workload& each : real_kernels::all_workloads()) {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the registry owns it
    benchmark::RegisterBenchmark(each.name.c_str(), real_case, each, is_sustained)
        ->Apply(perfcheck::on_gpu);
  }
  const int taken = is_sustained ? 1 : 0;
  return perfcheck::run_benchmarks(argc - taken, argv + taken);
}
