#pragma once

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

// Adds one GPU model's sides and rows.
void compare_platform(comparison& result, const comparison_setting& setting,
                      const std::string& gpu);

}  // namespace perfcheck
