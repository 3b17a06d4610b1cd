#pragma once

#include <string>
#include <string_view>

// How a time was taken. Times of two methods are not comparable.
namespace perfcheck::methods {

constexpr const char* events = "events/2";
constexpr const char* graph = "graph/2";
constexpr const char* sustained = "sustained/1";
constexpr const char* clock = "clock/1";
constexpr const char* google_benchmark = "gbench";
constexpr const char* nvbench = "nvbench";
constexpr const char* pytest_benchmark = "pytest-benchmark";
constexpr const char* process = "process/1";  // a program's wall time
constexpr const char* printed = "printed/1";  // a figure in a program's output

// Whether perfcheck's own library timed it on a GPU.
inline bool is_event_timing(const std::string& method) {
  return method == events || method == graph || method == sustained || method == "events/1" ||
         method == "graph/1";
}

inline bool is_printed(std::string_view method) { return method.starts_with(printed); }

// A printed rate is kept as the time that one of its units takes, so that more is slower for every
// case. Its method names the unit.
inline std::string printed_rate(const std::string& unit) { return printed + (" " + unit); }

// Such as "MB/s"; empty for a time.
inline std::string rate_unit(std::string_view method) {
  const std::size_t space = method.find(' ');
  return is_printed(method) && space != method.npos ? std::string{method.substr(space + 1)} : "";
}

// From a rate to its time in nanoseconds, and back.
inline double inverse_of(double rate_or_ns) { return 1e9 / rate_or_ns; }

// The rate, or else the time.
inline double as_shown(double nanoseconds, std::string_view method) {
  return rate_unit(method).empty() ? nanoseconds : inverse_of(nanoseconds);
}

inline std::string traced(bool overlaps, bool is_kernel) {
  return std::string{"trace"} + (overlaps ? "-overlap" : "") + (is_kernel ? "-kernel" : "") + "/1";
}

inline bool is_traced(std::string_view method) { return method.starts_with("trace"); }

// Kernels come and go as code is fused or renamed, and their ranges are judged all the same.
inline bool may_vanish(std::string_view method) {
  return is_traced(method) && method.find("-kernel/") != method.npos;
}

// Whether the case is one of those that a command gave.
inline bool is_of_a_command(std::string_view method) {
  return is_printed(method) || is_traced(method) || method == pytest_benchmark;
}

inline bool can_be_profiled(const std::string& method) {
  return is_event_timing(method) || is_traced(method);
}

inline bool has_footprint_counters(const std::string& method) {
  return can_be_profiled(method) && !may_vanish(method);
}

}  // namespace perfcheck::methods
