#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <string>
#include <string_view>

#include "baselines/model/interned_text.hpp"

namespace perfcheck {

enum class metric_kind {
  time,
  // The value that a program prints in one place among a case's, such as `time#3`. A round that
  // lacks it had the case's level there.
  position,
  footprint_counter,  // a case may report a namesake, which then takes its place
  own_counter,
};

constexpr std::string_view position_prefix = "time#";
// The totals of a footprint that `[[counter]]` can gate.
constexpr std::array<std::string_view, 4> footprint_counter_names{"peak_device_bytes", "launches",
                                                                  "syncs", "copied_bytes"};

struct metric_meaning {
  metric_kind kind = metric_kind::own_counter;
  std::size_t position = 0;

  static metric_meaning of(std::string_view text) {
    if (text == "time") return {metric_kind::time};
    if (std::ranges::count(footprint_counter_names, text) > 0)
      return {metric_kind::footprint_counter};
    std::size_t number = 0;
    if (text.starts_with(position_prefix))
      std::from_chars(text.data() + position_prefix.size(), text.data() + text.size(), number);
    return {number > 0 ? metric_kind::position : metric_kind::own_counter, number};
  }
};

// What is measured of a case. Any text is a metric, as cases name their own counters.
class case_metric : public interned_text<metric_meaning> {
 public:
  explicit case_metric(std::string_view text) : interned_text(text) {}

  static case_metric of_position(std::size_t number) {
    return case_metric{std::string{position_prefix} + std::to_string(number)};
  }

  metric_kind kind() const { return meaning().kind; }
  bool is_time() const { return kind() == metric_kind::time; }
  bool is_position() const { return kind() == metric_kind::position; }
  bool is_footprint_counter() const { return kind() == metric_kind::footprint_counter; }
  bool is_time_or_position() const { return is_time() || is_position(); }
  std::size_t position() const { return meaning().position; }  // from 1; 0 for any other metric
};

inline const case_metric time_metric{"time"};
// The counter that holds the effective SM clock of a round's samples.
inline const case_metric clock_metric{"sm_clock_mhz"};
// Those of a Python case: the nanoseconds for which a call keeps the host, and PyTorch's memory.
inline const case_metric host_metric{"host"};
inline const case_metric allocated_metric{"peak_allocated_bytes"};
// The counters of a trace. A range and a whole program have the first two, in nanoseconds.
inline const case_metric elapsed_metric{"elapsed"};
inline const case_metric idle_metric{"gpu_idle_ns"};
// A kernel's largest share of a range that it is innermost in; none if it always counts.
inline const case_metric range_share_metric{"share_of_range"};
inline const std::array footprint_counters{
    case_metric{footprint_counter_names[0]}, case_metric{footprint_counter_names[1]},
    case_metric{footprint_counter_names[2]}, case_metric{footprint_counter_names[3]}};

}  // namespace perfcheck
