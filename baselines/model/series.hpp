#pragma once

#include <cstdint>
#include <string>

#include "baselines/model/case_metric.hpp"
#include "baselines/model/case_result.hpp"

namespace perfcheck {

// For both of these, a case of another method may have a counter of that name, in any unit.
inline bool is_host_time(case_metric metric, timing_method method) {
  return metric == host_metric && method.is_from_python() && method.is_event_timing();
}
// Whether it is a time on the host's clock, which a case has beside its time on the GPU.
inline bool is_elapsed(case_metric metric, timing_method method) {
  return (metric == elapsed_metric && method.is_traced()) || is_host_time(metric, method);
}

// Whether its values are nanoseconds. These metrics are always gated.
inline bool is_duration(case_metric metric, timing_method method) {
  return metric.is_time_or_position() || is_elapsed(metric, method);
}

constexpr std::string_view kernel_infix = "/kernel/";

// Whether it is the case of one traced kernel, and not their sum.
inline bool is_single_kernel(const std::string& name, timing_method method) {
  return method.is_of_a_kernel() && name.find(kernel_infix) != std::string::npos;
}

// With a run's platform, this names a series.
struct series_key {
  std::string name;
  case_metric metric = time_metric;
  cache_mode cache = cache_mode::unspecified;
  timing_method method;
  std::string workload;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees a null pointer in the default
  auto operator<=>(const series_key&) const = default;
};

// One series in one run, boiled down so that years of them load at once. Values are nanoseconds for
// time and the counter's own unit otherwise.
struct series_level {
  std::uint32_t series = 0;  // position in the database's list of series
  case_kind kind = case_kind::device;
  case_status status = case_status::ok;
  int rounds = 0;
  int samples = 0;
  int batch = 1;
  double level = 0;
  double median = 0;
  double round_deviation = 0;   // standard deviation between the rounds; 0 with one round
  double sampling_error = 0;    // root mean square of the rounds' standard errors
  std::uint32_t footprint = 0;  // of a time: its number in the database, or 0 for none

  bool operator==(const series_level&) const = default;
};

}  // namespace perfcheck
