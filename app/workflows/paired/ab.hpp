#pragma once

#include <optional>
#include <string>

#include "app/workflows/paired/builds/requested_sides.hpp"
#include "app/workflows/paired/measure_pairs.hpp"
#include "baselines/model/comparison.hpp"

namespace perfcheck {

struct ab_request {
  baseline_request baseline;
  std::optional<std::string> candidate;  // the working tree by default
  paired_request pairs;
  gate_policy policy;
  std::optional<std::string> typed_threshold;
};

// Builds both sides, measures them in pairs and judges them. Without a baseline to measure, the
// outcome is unknown and an obstacle says why.
comparison compare_in_pairs(const project& here, const ab_request& request);

}  // namespace perfcheck
