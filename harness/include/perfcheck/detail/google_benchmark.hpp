#pragma once

// The glue to Google Benchmark 1.7 to 1.9, compiled against the user's own copy.

#include <benchmark/benchmark.h>

#include <sstream>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "perfcheck/detail/core.hpp"

namespace perfcheck::detail {

// 1.9.5 renamed this class.
using registration = std::remove_pointer_t<decltype(benchmark::RegisterBenchmark(
    "", std::declval<void (*)(benchmark::State&)>()))>;

// 1.8 brought skips that are not errors. The last parameter prefers the first of each pair.
template <class State>
auto skip_with_message(State& state, const std::string& reason, int)
    -> decltype(state.SkipWithMessage(reason)) {
  state.SkipWithMessage(reason);
}
template <class State>
void skip_with_message(State& state, const std::string& reason, long) {
  state.SkipWithError(("skipped: " + reason).c_str());
}

template <class Run>
auto read_status(const Run& run, reported_row& row, int) -> decltype(void(run.skipped)) {
  row.skipped = run.skipped == decltype(run.skipped)::SkippedWithMessage;
  row.failed = run.skipped == decltype(run.skipped)::SkippedWithError;
  row.message = run.skip_message;
}
template <class Run>
void read_status(const Run& run, reported_row& row, long) {
  row.failed = run.error_occurred;
  row.message = run.error_message;
}

inline void measure_and_report(benchmark::State& state, const case_definition& definition,
                               case_outcome (*measure)(const case_definition&)) {
  if (state.threads() > 1) return state.SkipWithError("a perfcheck case cannot use Threads()");
  if (state.iterations() > 0) {
    return state.SkipWithError("call measure() once, outside any loop over the state");
  }
  const case_outcome outcome = measure(definition);
  if (!outcome.error.empty()) return state.SkipWithError(outcome.error.c_str());
  while (state.KeepRunning()) state.SetIterationTime(outcome.seconds);
  for (const auto& counter : outcome.counters) state.counters[counter.first] = counter.second;
  if (definition.bytes > 0) state.SetBytesProcessed(static_cast<int64_t>(definition.bytes));
  if (definition.operations > 0) {
    state.SetItemsProcessed(static_cast<int64_t>(definition.operations));
  }
  if (!outcome.label.empty()) state.SetLabel(outcome.label.c_str());
}

// Tells a listener of each report, and passes it on to `display` if there is one.
class listening_reporter : public benchmark::BenchmarkReporter {
 public:
  listening_reporter(benchmark_driver::listener on_report, benchmark::BenchmarkReporter* display)
      : on_report_(std::move(on_report)), display_(display) {}

  bool ReportContext(const Context& context) override {
    return display_ == nullptr || display_->ReportContext(context);
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    if (display_ != nullptr) display_->ReportRuns(runs);
    std::vector<reported_row> rows;
    for (const Run& run : runs) {
      reported_row& row = rows.emplace_back();
      row.name = run.run_name.str();
      row.aggregate = run.aggregate_name;
      read_status(run, row, 0);
      if (run.iterations > 0) {
        row.real_ns = run.real_accumulated_time * 1e9 / static_cast<double>(run.iterations);
      }
      for (const auto& counter : run.counters) row.counters[counter.first] = counter.second.value;
    }
    on_report_(rows);
  }

  void Finalize() override {
    if (display_ != nullptr) display_->Finalize();
  }

 private:
  benchmark_driver::listener on_report_;
  benchmark::BenchmarkReporter* display_;
};

class google_benchmark_driver : public benchmark_driver {
 public:
  google_benchmark_driver(int argc, char** argv) : arguments_(argv, argv + argc) {}
  ~google_benchmark_driver() override { benchmark::Shutdown(); }

  bool arguments_are_valid() {
    std::vector<char*> unknown = initialize(arguments_);
    return !benchmark::ReportUnrecognizedArguments(static_cast<int>(unknown.size()),
                                                   unknown.data());
  }

  std::string compiler() const override {
#if defined(__clang__)
    std::string name = "clang " __clang_version__;
#else
    std::string name = "gcc " __VERSION__;
#endif
#if defined(__CUDACC_VER_MAJOR__)
    name += ", nvcc " + std::to_string(__CUDACC_VER_MAJOR__) + "." +
            std::to_string(__CUDACC_VER_MINOR__) + "." + std::to_string(__CUDACC_VER_BUILD__);
#endif
    return name;
  }

  // Google Benchmark lists only by flag, and only as text.
  std::vector<std::string> list() override {
    std::stringstream listing;
    std::ostringstream complaints;
    listening_reporter reporter{nullptr, nullptr};
    reporter.SetOutputStream(&listing);
    reporter.SetErrorStream(&complaints);
    std::string on = "--benchmark_list_tests=true";
    std::string off = "--benchmark_list_tests=false";
    initialize({arguments_.front(), on.data()});
    benchmark::RunSpecifiedBenchmarks(&reporter);
    initialize({arguments_.front(), off.data()});
    initialize(arguments_);

    std::vector<std::string> names;
    for (std::string name; std::getline(listing, name);) names.push_back(name);
    return names;
  }

  void run_as_asked(const listener& on_report) override {
    // Cases learn their names from the order of the listing.
    std::string in_order = "--benchmark_enable_random_interleaving=false";
    initialize({arguments_.front(), in_order.data()});
    // A plain pointer up to 1.9.5, and an owner after that.
    const auto display = benchmark::CreateDefaultDisplayReporter();
    listening_reporter reporter{on_report, &*display};
    benchmark::RunSpecifiedBenchmarks(&reporter);
  }

  void run_quietly(const std::string& filter, const listener& on_report) override {
    listening_reporter reporter{on_report, nullptr};
    benchmark::RunSpecifiedBenchmarks(&reporter, filter);
  }

 private:
  // Returns the program's name and the arguments that Google Benchmark does not know.
  static std::vector<char*> initialize(std::vector<char*> arguments) {
    int count = static_cast<int>(arguments.size());
    arguments.push_back(nullptr);
    benchmark::Initialize(&count, arguments.data());
    arguments.resize(count);
    return arguments;
  }

  std::vector<char*> arguments_;
};

}  // namespace perfcheck::detail
