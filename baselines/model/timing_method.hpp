#pragma once

#include <array>
#include <string>
#include <string_view>

#include "baselines/model/enum_names.hpp"
#include "baselines/model/interned_text.hpp"

namespace perfcheck {

// What all versions of a method share.
enum class method_family {
  unknown,
  events,
  graph,
  sustained,
  clock,
  process,  // a program's wall time
  printed,  // a figure in a program's output
  trace,
  google_benchmark,
  nvbench,
  pytest_benchmark,
};
constexpr auto names_of(method_family) {
  return std::array{"",        "events", "graph",  "sustained", "clock",           "process",
                    "printed", "trace",  "gbench", "nvbench",   "pytest-benchmark"};
}

// Of a method's text: `FAMILY[-VARIANT...][/VERSION][ DETAIL]`.
struct method_meaning {
  method_family family = method_family::unknown;
  bool is_of_a_kernel = false;
  std::string rate_unit;
  bool is_from_python = false;

  static method_meaning of(std::string_view text) {
    const std::string_view name = text.substr(0, text.find('/'));
    if (name.starts_with("trace-")) return {method_family::trace, name.ends_with("-kernel"), ""};
    const auto family = enum_named<method_family>(name).value_or(method_family::unknown);
    const std::size_t space = text.find(' ');
    const bool is_rate = family == method_family::printed && space != text.npos;
    return {family, false, std::string{is_rate ? text.substr(space + 1) : ""},
            !is_rate && text.ends_with(" python")};
  }
};

// From a rate to its time in nanoseconds, and back.
inline double inverse_of_rate(double rate_or_ns) { return 1e9 / rate_or_ns; }

// How a time was taken. Times of two methods are not comparable. Any text is a method, as files and
// databases may come from other releases and tools.
class timing_method : public interned_text<method_meaning> {
 public:
  timing_method() : timing_method(unstated()) {}
  explicit timing_method(std::string_view text) : interned_text(text) {}

  static timing_method traced(bool overlaps, bool is_kernel) {
    return timing_method{std::string{"trace"} + (overlaps ? "-overlap" : "") +
                         (is_kernel ? "-kernel" : "") + (overlaps ? "/1" : "/2")};
  }
  // Another method of the same family. The detail of a printed one is the unit of its rate.
  timing_method with_detail(const std::string& detail) const {
    return timing_method{text() + " " + detail};
  }
  timing_method from_python() const { return with_detail("python"); }

  method_family family() const { return meaning().family; }
  bool is_printed() const { return family() == method_family::printed; }
  bool is_traced() const { return family() == method_family::trace; }
  bool is_from_python() const { return meaning().is_from_python; }
  // Traced kernels come and go as code is fused or renamed, and their ranges are judged all the
  // same.
  bool is_of_a_kernel() const { return meaning().is_of_a_kernel; }
  // Whether perfcheck's own library timed it on a GPU.
  bool is_event_timing() const {
    using enum method_family;
    return family() == events || family() == graph || family() == sustained;
  }
  // Whether the case is one of those that a command gave.
  bool is_of_a_command() const { return is_printed() || is_traced() || may_be_of_a_test(); }
  bool may_be_of_a_test() const {
    return family() == method_family::pytest_benchmark || is_from_python();
  }
  bool can_be_profiled() const { return is_event_timing() || is_traced(); }
  bool has_footprint_counters() const { return can_be_profiled() && !is_of_a_kernel(); }
  // Whether two releases of perfcheck's library gave these methods to one kind of case.
  bool is_other_version_of(timing_method other) const {
    return is_event_timing() && family() == other.family() && *this != other;
  }

  // Such as "MB/s"; empty for a time. A printed rate is kept as the time that one of its units
  // takes, so that more is slower for every case.
  const std::string& rate_unit() const { return meaning().rate_unit; }
  bool is_rate() const { return !rate_unit().empty(); }
  // The rate, or else the time.
  double as_shown(double nanoseconds) const {
    return is_rate() ? inverse_of_rate(nanoseconds) : nanoseconds;
  }

 private:
  static timing_method unstated() {
    static const timing_method method{""};
    return method;
  }
};

// Those that this release gives.
namespace methods {
inline const timing_method events{"events/2"};
inline const timing_method graph{"graph/2"};
inline const timing_method sustained{"sustained/1"};
inline const timing_method clock{"clock/1"};
inline const timing_method process{"process/1"};
inline const timing_method printed{"printed/1"};
inline const timing_method google_benchmark{"gbench"};
inline const timing_method nvbench{"nvbench"};
inline const timing_method short_nvbench{"nvbench/2"};
inline const timing_method pytest_benchmark{"pytest-benchmark"};
}  // namespace methods

}  // namespace perfcheck
