#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "baselines/model/policy.hpp"
#include "baselines/model/series.hpp"
#include "baselines/verdict/gate/policy_rules.hpp"
#include "baselines/verdict/levels/series_question.hpp"
#include "baselines/verdict/statistics/evidence.hpp"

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

// Keeps the runs that lead up to the workload of the last: all of its own, and before the first of
// those, the ones that lead up to the workload before it. Any other that did not last was a
// side trip, such as a quick run with other arguments. `workloads` goes by `observation::series`,
// with 0 for unknown, and `commits` by `observation::run`.
// Returns the workload of each run that stays; one that is unknown gets its neighbours'.
std::vector<std::uint32_t> drop_side_trips(std::vector<observation>& runs,
                                           std::span<const std::uint32_t> workloads,
                                           std::span<const std::uint32_t> commits);

}  // namespace perfcheck
