#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "baselines/model/policy.hpp"
#include "baselines/model/series.hpp"
#include "baselines/verdict/gate/policy_rules.hpp"
#include "baselines/verdict/levels/series_question.hpp"

namespace perfcheck {

// One metric of one case on one GPU model, under its current name.
struct stored_series {
  gated_subject subject;
  metric_scale scale;
  bool is_exact = true;
  bool is_of_footprints = false;  // a counter whose newest value came from one
  std::vector<observation> runs;  // the good results
  std::vector<paired_observation> pairs;
  // The runs, each with a baseline commit, whose pairs failed on both sides.
  std::set<std::pair<std::uint32_t, std::string>> failed_pairs;

  std::uint32_t newest_run = 0;
  series_level newest;  // whatever its status
  std::optional<std::uint32_t> last_failure;
  // Of a time: the number of its footprint, from each run at which that changed.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> footprints;

  std::uint32_t footprint_in(std::uint32_t run) const {
    const auto next = std::ranges::upper_bound(footprints, std::pair{run, UINT32_MAX});
    return next == footprints.begin() ? 0 : std::prev(next)->second;
  }
};

}  // namespace perfcheck
