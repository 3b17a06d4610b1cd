#pragma once

#include <optional>
#include <string>

#include "app/workflows/compare/compare_stored.hpp"
#include "baselines/history/baseline_plan.hpp"

namespace perfcheck {

// What a comparison has settled before it turns to each GPU model.
struct comparison_setting {
  const project& here;
  const database& results;
  const std::vector<stored_run>& all_runs;
  const compare_request& request;
  const candidate_choice& candidate;
  const baseline_plan& plan;
  std::size_t gpu_models;
};

// Adds one GPU model's sides and rows. The runs that a rewrite took off the branch count if the
// candidate still has a slowdown that began in one of them. Otherwise they count for nothing, since
// a force-push may have dropped their gains and cases on purpose.
void compare_platform(comparison& result, const comparison_setting& setting,
                      const std::string& gpu);

// What a branch has open also stays open when a GPU model stops running and when its tree turns
// dirty. Each is found by asking the gate about other runs than the usual.

// For a model that the candidate did not run on: what did not pass at its last commit.
std::optional<obstacle> open_on_absent_gpu(const comparison_setting& setting,
                                           const std::string& gpu);

// For a dirty candidate: what passes in `result` only because the branch has it open already.
// `on_branch` has the plan of the same runs, had they been clean.
std::optional<obstacle> open_under_edits(const comparison& result,
                                         const comparison_setting& on_branch,
                                         const std::string& gpu);

}  // namespace perfcheck
