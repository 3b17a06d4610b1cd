#pragma once

// perfcheck's one public header. A case is a Google Benchmark function that allocates and then
// hands over the work to time:
//
//   void scale(benchmark::State& state) {
//     thrust::device_vector<float> values(state.range(0));
//     perfcheck::gpu_case(state).measure([&](cudaStream_t stream) { launch(values, stream); });
//   }
//   BENCHMARK(scale)->Arg(1 << 20)->Apply(perfcheck::on_gpu);
//   PERFCHECK_MAIN();

#include <benchmark/benchmark.h>

#include <functional>
#include <string>
#include <utility>

#include "perfcheck/detail/core.hpp"
#include "perfcheck/detail/google_benchmark.hpp"
#include "perfcheck/detail/side_streams.hpp"

namespace perfcheck {

// Register each case with `->Apply(perfcheck::on_gpu)` or `->Apply(perfcheck::on_host)`. A case
// without the one that fits fails, and says so.
inline void on_gpu(detail::registration* registered) { registered->UseManualTime()->Iterations(1); }
inline void on_host(detail::registration* registered) {
  // This also marks the name, so that a listing tells host cases from GPU cases.
  on_gpu(registered->MeasureProcessCPUTime());
}

// The settings that both kinds of case have. Each may be left out.
template <class Case>
class case_settings {
 public:
  // What one call reads and writes, and what it computes, for throughput.
  template <class Number>
  Case& bytes(Number count) {
    return set(definition_.bytes, static_cast<double>(count));
  }
  template <class Number>
  Case& operations(Number count) {
    return set(definition_.operations, static_cast<double>(count));
  }

  // Called after the last sample, with the device idle. False, or an exception, fails the case.
  Case& check(std::function<bool()> is_right) {
    return set(definition_.check, std::move(is_right));
  }

  // A round ends when its time is known to this fraction (default 0.002), or after this many
  // seconds (default 0.1); for a transfer, 0.01 and 0.02. Raise the budget for a case whose samples
  // scatter widely.
  Case& precision(double fraction) { return set(definition_.precision, fraction); }
  Case& time_budget(double seconds) { return set(definition_.budget_seconds, seconds); }

 protected:
  explicit case_settings(benchmark::State& state) : state_(state) {}

  template <class Setting, class Value>
  Case& set(Setting& setting, Value value) {
    setting = std::move(value);
    return static_cast<Case&>(*this);
  }

  benchmark::State& state_;
  detail::case_definition definition_;
};

// Times work on the GPU with CUDA events.
class gpu_case : public case_settings<gpu_case> {
 public:
  explicit gpu_case(benchmark::State& state) : case_settings(state) {}

  // Runs before every sample, untimed: for work that destroys its input.
  gpu_case& reset(std::function<void(stream_handle)> restore) {
    return set(definition_.reset, std::move(restore));
  }
  template <class Restore, detail::if_streamless<Restore> = 0>
  gpu_case& reset(Restore restore) {
    return reset([call = std::move(restore)](stream_handle) mutable { call(); });
  }

  // Leaves L2 as the last call left it. By default it is evicted before every sample.
  gpu_case& warm_cache() { return set(definition_.warm_cache, true); }

  // For kernels of a few microseconds: a sample is one CUDA graph of this many calls, and the time
  // is per call. The cache is warm, and a reset runs once for the whole graph.
  gpu_case& batched(int calls = 100) { return set(definition_.batch, calls); }

  // Measures at steady power, as production sees it: calls run back to back for some seconds, and
  // the cache is warm. By default each sample starts from a card that has rested.
  gpu_case& sustained() { return set(definition_.sustained, true); }

  // Says that the callable copies to or from the host, which is noisier than a kernel. perfcheck
  // sees that by itself, except for asynchronous copies in a callable that takes no stream.
  gpu_case& transfer() { return set(definition_.is_transfer, true); }

  // Adds the counters `enqueue_ns`, the host's time in one call, and `polls`, how often the host
  // could then ask whether the work had ended.
  gpu_case& count_host_activity() { return set(definition_.counts_host_activity, true); }

  // Calls `callable` many times. It must queue all its work on the stream that it is given, or on
  // streams that fork from that one and join it again.
  void measure(std::function<void(stream_handle)> callable) {
    definition_.callable = std::move(callable);
    detail::measure_and_report(state_, definition_, detail::measure_on_gpu);
  }

  // For code that takes no stream. It is timed on stream 0, with all that it launches.
  template <class Callable, detail::if_streamless<Callable> = 0>
  void measure(Callable&& callable) {
    definition_.own_stream = stream_handle{};
    measure([&callable](stream_handle) { callable(); });
  }
};

// Times CPU code with the steady clock. `perfcheck run --device host` measures these.
class host_case : public case_settings<host_case> {
 public:
  explicit host_case(benchmark::State& state) : case_settings(state) {}

  host_case& reset(std::function<void()> restore) {
    return set(definition_.reset, [call = std::move(restore)](stream_handle) { call(); });
  }

  template <class Callable>
  void measure(Callable callable) {
    definition_.callable = [&callable](stream_handle) {
      callable();
      benchmark::ClobberMemory();
    };
    detail::measure_and_report(state_, definition_, detail::measure_on_host);
  }
};

// Marks the case as one that cannot run here. Return from the function afterwards.
inline void skip(benchmark::State& state, const std::string& reason) {
  detail::note_skip(reason);
  detail::skip_with_message(state, reason, 0);
}

// The body of `main`, for a program that needs its own. Returns 1 if a case failed.
inline int run_benchmarks(int argc, char** argv) {
  detail::google_benchmark_driver driver{argc, argv};
  return driver.arguments_are_valid() ? detail::run_session(driver) : 2;
}

}  // namespace perfcheck

// Takes the place of BENCHMARK_MAIN().
#define PERFCHECK_MAIN()                                                              \
  int main(int argc, char** argv) { return ::perfcheck::run_benchmarks(argc, argv); } \
  static_assert(true, "the macro is followed by a semicolon")
