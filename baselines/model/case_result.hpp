#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "baselines/model/enum_names.hpp"
#include "baselines/model/footprint.hpp"
#include "baselines/model/timing_method.hpp"

namespace perfcheck {

struct sample_summary {
  int count = 0;
  // The mean of the middle half. Unlike the median it does not jump by whole timer steps.
  double iqm_ns = 0;
  double median_ns = 0;
  double standard_error_ns = 0;  // of `iqm_ns`; 0 if there are too few samples to tell

  bool operator==(const sample_summary&) const = default;
};

enum class case_kind : std::uint8_t {
  device,    // kernels only
  transfer,  // the timed region crosses PCIe or waits for the host
  host,      // CPU code
  gpu,       // GPU-timed by another tool, which does not say which of the first two it is
};
constexpr auto names_of(case_kind) { return std::array{"device", "transfer", "host", "gpu"}; }

enum class case_status { ok, failed, skipped };
constexpr auto names_of(case_status) { return std::array{"ok", "failed", "skipped"}; }

enum class cache_mode { unspecified, cold, warm };
constexpr auto names_of(cache_mode) { return std::array{"unspecified", "cold", "warm"}; }

// A case's samples from one process.
struct round_result {
  int index = 0;  // the round's number in its run, from 0; a case need not be in every round
  sample_summary summary;
  std::vector<float> samples_ns;  // in order; empty if pruned, not loaded or never recorded
  std::map<std::string, double> counters;

  bool operator==(const round_result&) const = default;
};

struct case_result {
  std::string name;
  case_kind kind = case_kind::device;
  case_status status = case_status::ok;
  std::string message;  // why it failed or was skipped; for a good result, advice
  timing_method method;
  cache_mode cache = cache_mode::unspecified;
  bool held = false;  // every sample was queued behind a held stream
  int batch = 1;      // calls in one timed region; times are per call
  double bytes = 0;   // per call; 0 if not stated
  double operations = 0;
  double median_ns = 0;  // of all samples; it outlives them
  std::vector<round_result> rounds;
  std::optional<case_footprint> footprint;
  // A digest of its program's workload and of parameters that its name does not show; empty if
  // unknown.
  std::string workload;
  std::string test_id;  // pytest's, on its way from a reader to `run_details::tests`

  bool operator==(const case_result&) const = default;
};

// Whether the workload kept its samples from being held, so that they include the host's delays.
inline bool ran_unheld(const case_result& result) {
  return !result.held && result.method.is_event_timing() &&
         result.method.family() != method_family::sustained;
}

}  // namespace perfcheck
