// A Google Benchmark program that knows nothing of perfcheck.

#include <benchmark/benchmark.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <string_view>
#include <utility>

namespace {

void reports_its_argument(benchmark::State& state) {
  while (state.KeepRunning()) state.SetIterationTime(static_cast<double>(state.range(0)) * 1e-6);
}

void counts_its_calls(benchmark::State& state) {
  static bool has_started = false;  // the first call is as slow as CUDA's start
  while (state.KeepRunning()) state.SetIterationTime(std::exchange(has_started, true) ? 1e-3 : 0.2);
  state.counters["calls"] = static_cast<double>(state.iterations());
}

void misbehaves(benchmark::State& state) {
  const std::string_view how = std::getenv("MISBEHAVE");
  if (how == "crash") std::abort();
  if (how == "hang") pause();
  state.SkipWithError("it went wrong");
}

}  // namespace

int main(int argc, char** argv) {
  std::cout << "Device: a banner (as many programs print)\n";
  benchmark::RegisterBenchmark("copy<int>", reports_its_argument)
      ->Arg(5)
      ->UseManualTime()
      ->Iterations(3);
  if (std::getenv("MISBEHAVE") != nullptr) benchmark::RegisterBenchmark("odd", misbehaves);
  if (std::getenv("OPEN_ENDED") != nullptr)
    benchmark::RegisterBenchmark("open", counts_its_calls)->UseManualTime();
  benchmark::RegisterBenchmark("fill", reports_its_argument)
      ->Arg(70)
      ->UseManualTime()
      ->Iterations(3);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  benchmark::RunSpecifiedBenchmarks();
}
