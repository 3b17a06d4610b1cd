#pragma once

#include <string>
#include <string_view>

namespace perfcheck {

// The runner steers a benchmark through two files, which these variables name. With only the first,
// the benchmark lists its cases there.
constexpr const char* records_variable = "PERFCHECK_RECORDS";
constexpr const char* plan_variable = "PERFCHECK_PLAN";

// A Python program runs whole, and measures the cases that its plan names; without a plan, all.
namespace python_settings {
constexpr const char* avoided = "PERFCHECK_AVOIDED";  // a file of names that ended a process
constexpr const char* on_host = "PERFCHECK_ON_HOST";
constexpr const char* tuning = "PERFCHECK_TUNING";  // a file of what autotuners measured
constexpr const char* reuses_tuning = "PERFCHECK_REUSES_TUNING";
}  // namespace python_settings
// Ends a test or a case that has no result to give.
constexpr const char* over_phase = "over";

// Among a benchmark's settings if it links the GPU half, which paces samples and watches the card.
constexpr const char* pacing_setting = "pacing";
// Among those of its listing if it can be started early, and wait for its turn.
constexpr const char* turns_setting = "takes_turns";
// The NVTX range around the one call that `case_plan::footprint` asks for.
constexpr const char* footprint_range = "footprint";

// The phases in which CUDA refuses calls that are otherwise fine, so a crash is not the case's
// fault.
constexpr const char* capture_phase = "capture";
constexpr const char* stream_0_phase = "capture without stream 0";

// What a benchmark is to do with one case in one round.
struct case_plan {
  std::string benchmark_name;  // Google Benchmark's, in full
  bool verify = true;          // run the check, and look for work that escapes the timing
  bool capture = true;         // the workload may be called under stream capture
  bool hold = true;
  int samples = 0;         // exactly this many; 0 leaves it to precision and budget
  double precision = 0;    // any finer would drown in the noise between rounds
  bool transfer = false;   // as the first round found
  bool timed = true;       // if not, perfcheck neither waits for the card nor reads its clock
  double reached_mhz = 0;  // the best SM clock from which a case of this run has started
  bool footprint = false;  // only call the workload, for the tracer to see
  bool on_host = false;    // of a Python case: the first round found no work on the GPU
  bool has_ranges = true;  // no part of a plan's line: what no plan asks for has none

  bool operator==(const case_plan&) const = default;
};

// One line of the plan: `key=value` words, a tab, the name. A benchmark ignores keys that it does
// not know, so it keeps working under a later perfcheck.
std::string plan_line(const case_plan& plan);
case_plan parse_plan_line(std::string_view line);

enum class registered_for { gpu, host, plain };

// What `on_gpu` or `on_host` left in a Google Benchmark name.
registered_for registration_of(std::string_view benchmark_name);
// The stored name of a case of a program that links perfcheck.
std::string registered_case_name(std::string_view benchmark_name);

}  // namespace perfcheck
