#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "baselines/model/policy.hpp"
#include "baselines/model/series.hpp"
#include "baselines/verdict/gate/policy_rules.hpp"
#include "baselines/verdict/gate/renames.hpp"
#include "baselines/verdict/gate/run_sequence.hpp"
#include "baselines/verdict/levels/series_question.hpp"
#include "baselines/verdict/statistics/evidence.hpp"

// The series of stored runs, and which results belong to each.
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

// By current name, then metric.
using series_by_name = std::map<std::pair<std::string, case_metric>, stored_series>;

// Tells to which series each stored level of a run belongs, through renames. It adds a series when
// one is first needed: for a duration or a gated counter of a case whose current name
// matches `pattern`.
class series_routes {
 public:
  series_routes(series_by_name& series, const run_sequence& sequence, const gate_policy& policy,
                const rename_table& renames, std::string pattern);

  void enter_run(std::uint32_t run, const std::vector<series_level>& levels);

  // Null if it is not wanted.
  stored_series* series_of(const series_level& level) const { return routes_[level.series]; }
  const std::vector<stored_series*>& footprint_counters_of(const series_level& time) const {
    return footprint_routes_[time.series];
  }
  // Each position that the case has had in any run. With it comes the stored series that has this
  // run's workload and number of values, or else the time's, whose workload is no position's.
  std::vector<std::pair<stored_series*, std::uint32_t>> positions_of(const series_level& time);

 private:
  stored_series* series_named(const std::string& name, case_metric metric,
                              timing_method method = {});
  void route_footprint_counters();

  series_by_name& series_;
  const run_sequence& sequence_;
  const gate_policy& policy_;
  const rename_table& renames_;
  std::string pattern_;

  // The stored series of positions, by current name and metric.
  std::map<std::string, std::map<case_metric, std::vector<std::uint32_t>>> position_keys_;

  // By stored series, for the listing of cases that was seen last.
  std::vector<stored_series*> routes_;
  std::vector<std::vector<stored_series*>> footprint_routes_;
  std::vector<std::uint32_t> routed_keys_;
  std::vector<std::string> routed_unselected_;
  test_names routed_tests_;
  run_sequence::kernel_numbers routed_kernels_;
};

}  // namespace perfcheck
