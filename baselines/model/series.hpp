#pragma once

#include <cstdint>
#include <string>

#include "baselines/model/case_metric.hpp"
#include "baselines/model/case_result.hpp"

namespace perfcheck {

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
