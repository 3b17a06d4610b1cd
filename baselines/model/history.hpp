#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "baselines/model/run.hpp"
#include "baselines/model/series.hpp"

namespace perfcheck {

// One case of one run.
struct history_point {
  std::uint32_t run = 0;  // position in `result_history::runs`
  case_status status = case_status::ok;
  double level_ns = 0;
  double median_ns = 0;
};

struct change_point {
  std::uint32_t point = 0;  // the first point at the new level
  double change = 0;        // a fraction, positive for slower
};

// Times are taken this way from this point to that of the next timing.
struct history_timing {
  std::uint32_t point = 0;
  timing_method method;
  cache_mode cache = cache_mode::unspecified;
};

struct footprint_change {
  std::uint32_t point = 0;     // the first with the new footprint
  std::uint32_t previous = 0;  // the last with the old
  cause_list causes;
};

// A counter has this value from this point to that of the next step.
struct counter_step {
  std::uint32_t point = 0;
  std::optional<double> value;
};

inline std::optional<double> value_at(const std::vector<counter_step>& steps, std::uint32_t point) {
  const auto next = std::ranges::upper_bound(steps, point, {}, &counter_step::point);
  return next == steps.begin() ? std::nullopt : std::prev(next)->value;
}

// One case on one GPU model, across drivers, cards and renames.
struct case_history {
  std::string name;
  std::string gpu;
  case_kind kind = case_kind::device;
  timing_method method;               // of the newest time
  std::vector<history_point> points;  // oldest first
  std::vector<change_point> changes;
  std::vector<change_point> driver_changes;  // of the time, where the code may be innocent
  std::vector<history_timing> timings;
  std::optional<double> noise;  // the fraction of the level within which 95% of quiet runs fall
  std::vector<footprint_change> footprint_changes;
  // Those of its footprints, and its own that are gated.
  std::map<std::string, std::vector<counter_step>> counters;
};

// Why a run can be no baseline.
struct set_aside_reason {
  enum class cause { excluded, other_purpose, disturbed, dirty };

  cause what = cause::excluded;
  std::string detail;  // as stored: the exclusion's reason, the purpose's name or the disturbance
};

struct history_run {
  run_header header;
  std::optional<set_aside_reason> set_aside;
  bool off_branch = false;  // outside the branch that was asked for, or else its model's busiest
};

struct result_history {
  std::vector<history_run> runs;  // oldest first
  std::vector<case_history> cases;
};

// The newest point that is not set aside and is on the branch, or else the newest that comes
// nearest to that. The case must have a point.
inline std::size_t last_result_of(const case_history& series, const result_history& history) {
  const auto merit = [&](const history_point& point) {
    const history_run& run = history.runs[point.run];
    return std::tuple{!run.set_aside, !run.off_branch, point.run};
  };
  return static_cast<std::size_t>(std::ranges::max_element(series.points, {}, merit) -
                                  series.points.begin());
}

}  // namespace perfcheck
