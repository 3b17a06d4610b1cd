#pragma once

// What the public header needs of the compiled library. None of it mentions Google Benchmark, so
// one build of the library serves any version of that.

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

struct CUstream_st;

namespace perfcheck {

// cudaStream_t, spelt so that host cases need no toolkit.
using stream_handle = CUstream_st*;

namespace detail {

struct case_definition {
  std::function<void(stream_handle)> callable;
  std::function<void(stream_handle)> reset;
  std::function<bool()> check;
  double bytes = 0;
  double operations = 0;
  bool warm_cache = false;
  // Where the callable queues by itself, if it takes no stream. A null handle is stream 0.
  std::optional<stream_handle> own_stream;
  bool is_transfer = false;
  bool sustained = false;
  std::optional<int> batch;
  bool counts_host_activity = false;
  std::optional<double> precision;
  std::optional<double> budget_seconds;
};

// Admits a callable that cannot be given a stream.
template <class Callable>
using if_streamless = std::enable_if_t<
    std::is_invocable_v<Callable&> && !std::is_invocable_v<Callable&, stream_handle>, int>;

struct case_outcome {
  std::string error;  // empty if the case was measured and is right
  double seconds = 0;
  std::map<std::string, double> counters;
  std::string label;
};

case_outcome measure_on_gpu(const case_definition& definition);
case_outcome measure_on_host(const case_definition& definition);
void note_skip(const std::string& reason);

// One row of Google Benchmark's report.
struct reported_row {
  std::string name;
  std::string aggregate;  // such as "median"; empty for a repetition
  bool failed = false;
  bool skipped = false;
  std::string message;
  double real_ns = 0;
  std::map<std::string, double> counters;
};

class benchmark_driver {
 public:
  using listener = std::function<void(const std::vector<reported_row>&)>;

  virtual ~benchmark_driver() = default;
  virtual std::string compiler() const = 0;
  // The full names that the command line selects, in the order in which they run.
  virtual std::vector<std::string> list() = 0;
  virtual void run_as_asked(const listener& on_report) = 0;
  virtual void run_quietly(const std::string& filter, const listener& on_report) = 0;
};

int run_session(benchmark_driver& driver);

}  // namespace detail
}  // namespace perfcheck
