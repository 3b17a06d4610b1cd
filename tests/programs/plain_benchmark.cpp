// A Google Benchmark program that knows nothing of perfcheck.

#include <benchmark/benchmark.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <string>
#include <string_view>

namespace {

void reports_its_argument(benchmark::State& state) {
  while (state.KeepRunning()) state.SetIterationTime(static_cast<double>(state.range(0)) * 1e-6);
}

// Calls take 0.5 ms, but 0.1 s where $STALLS, as `FIRST/EVERY`, says: CUDA's start, or a pool's
// flush.
void stalls_now_and_then(benchmark::State& state) {
  static int calls = 0;
  const std::string stalls = std::getenv("STALLS");
  const int first = std::stoi(stalls);
  const int every = std::stoi(stalls.substr(stalls.find('/') + 1));
  while (state.KeepRunning()) {
    ++calls;
    state.SetIterationTime(calls <= first || calls % every == 0 ? 0.1 : 0.5e-3);
  }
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
  if (std::getenv("STALLS") != nullptr)
    benchmark::RegisterBenchmark("stalls", stalls_now_and_then)->UseManualTime();
  benchmark::RegisterBenchmark("fill", reports_its_argument)
      ->Arg(70)
      ->UseManualTime()
      ->Iterations(3);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  benchmark::RunSpecifiedBenchmarks();
}
