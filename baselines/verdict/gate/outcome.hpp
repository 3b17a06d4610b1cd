#pragma once

#include <span>
#include <vector>

#include "baselines/model/comparison.hpp"
#include "baselines/model/policy.hpp"

namespace perfcheck {

// What keeps the runs that gave the candidate's results from passing: being stale, unfinished or
// disturbed. Each is told once.
std::vector<obstacle> candidate_obstacles(const std::vector<const run_header*>& runs,
                                          std::optional<timestamp_us> max_age, timestamp_us now);

// Adds an obstacle for each gated counter that nothing reports: no row, and no series of `stored`,
// which may be of other GPU models or left out this time.
void add_unmatched_gates(comparison& result, const gate_policy& policy,
                         std::span<const series_key> stored);

// Adds the obstacles that follow from the verdicts, sets each GPU model's outcome and the overall
// one, and sorts the cases worst first.
void decide_outcome(comparison& result, bool strict);

}  // namespace perfcheck
