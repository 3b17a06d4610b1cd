#include "baselines/verdict/gate/method_rules.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "baselines/record/printed_values.hpp"
#include "baselines/record/summaries.hpp"
#include "baselines/verdict/constants.hpp"

namespace perfcheck {
namespace {

int gravity_of(const case_verdict& row) {
  if (is_red(row.verdict)) return 3;
  if (row.blocks_pass) return 2;
  return row.verdict == verdict_kind::accepted ? 1 : 0;
}

bool adds_to(const case_verdict& position, const case_verdict& whole) {
  if (gravity_of(position) == 0) return false;
  if (gravity_of(position) > gravity_of(whole)) return true;
  return position.change && whole.change &&
         1 + *position.change > (1 + *whole.change) * (1 + constants::position_threshold);
}

double usual(const case_result& result, case_metric metric) {
  return mean_of(usual_round_times(result, metric));
}

// That of a range. Null if its run left it out.
const case_result* program_of(case_in_run range) {
  const std::string& name = range.own.name;
  for (std::size_t end = name.rfind('/'); end != 0 && end != name.npos;
       end = name.rfind('/', end - 1)) {
    const case_result* sum = find_case(range.all, name.substr(0, end) + "/kernels");
    if (sum != nullptr && sum->method.is_of_a_kernel())
      return find_case(range.all, name.substr(0, end));
  }
  return nullptr;
}

// Faster kernels hide less of the host code that follows them, and the program gains all the same.
bool has_lost_backlog(case_in_run baseline, case_in_run candidate) {
  const case_result* before = program_of(baseline);
  const case_result* now = program_of(candidate);
  return before != nullptr && now != nullptr &&
         find_case(candidate.all, candidate.own.name + "/kernels") == nullptr &&
         level_ns(*now) < (1 - constants::quiet_round_deviation) * level_ns(*before) &&
         usual(*now, elapsed_metric) < usual(*before, elapsed_metric);
}

}  // namespace

bool is_worth_judging(case_metric position, const case_result& baseline,
                      const case_result& candidate) {
  const bool is_in_both = reaches(baseline, position) && reaches(candidate, position);
  const bool is_of_a_new_sweep =
      workload_of_metric(baseline, position) != workload_of_metric(candidate, position);
  return (is_in_both || is_of_a_new_sweep) && !is_warm_up(baseline, position) &&
         (stands_apart(baseline, position) || stands_apart(candidate, position));
}

void weigh_printed_values(case_verdict& row, series_finding& finding, const case_result& baseline,
                          const case_result& candidate) {
  allow_for_rounding(finding.assessed, finding.found,
                     rounding_of(baseline, row.metric) + rounding_of(candidate, row.metric));
  finding.has_unlike_commas =
      row.metric.is_time_or_position() && read_commas_both_ways(baseline, candidate);
  if (row.metric.is_position() || (row.metric.is_time() && has_unlike_values(candidate)))
    row.reason.unlike_values = candidate.message;
}

void drop_quiet_positions(std::vector<case_verdict>& rows) {
  std::map<std::string, case_verdict> wholes;
  for (const case_verdict& row : rows) {
    if (row.metric.is_time() && row.method.is_printed()) wholes.emplace(row.name, row);
  }
  std::set<std::string> recounted;  // one row tells of that
  std::erase_if(rows, [&](const case_verdict& row) {
    const auto whole = row.metric.is_position() ? wholes.find(row.name) : wholes.end();
    return whole != wholes.end() &&
           (!adds_to(row, whole->second) ||
            (row.reason.code == reason_code::other_count && !recounted.insert(row.name).second));
  });
}

bool is_small_kernel(const case_result& baseline, const case_result& candidate,
                     const gate_policy& policy) {
  const auto is_small = [](const case_result& side) {
    const std::vector<double> shares = values_by_round(side, range_share_metric);
    return !shares.empty() && mean_of(shares) < constants::small_kernel_share;
  };
  // An earlier method took no shares.
  return !policy.judges_small_kernels && candidate.method.is_of_a_kernel() && is_small(candidate) &&
         (is_small(baseline) || baseline.method != candidate.method);
}

void weigh_traced_values(case_verdict& row, series_finding& finding, case_in_run baseline,
                         case_in_run candidate, const gate_policy& policy) {
  if (row.metric.is_time() && is_small_kernel(baseline.own, candidate.own, policy))
    finding.only_evidence = reason_code::small_kernel;
  if (!row.is_elapsed() || !row.method.is_traced()) return;
  // The row's values may be of several runs, and the GPU's part of them is the steadier.
  const auto idle_in = [](double elapsed_ns, const case_result& run) {
    return std::max(0.0, elapsed_ns - usual(run, elapsed_metric) + usual(run, idle_metric));
  };
  const idle_times idle{idle_in(*row.baseline_value, baseline.own),
                        idle_in(*row.candidate_value, candidate.own)};
  row.reason.idle = idle;
  const bool has_waited =
      idle.candidate_ns - idle.baseline_ns > level_ns(candidate.own) - level_ns(baseline.own);
  if ((finding.assessed.is_slow() || finding.assessed.leans_slower) && has_waited &&
      has_lost_backlog(baseline, candidate))
    finding.only_evidence = reason_code::less_backlog;
}

}  // namespace perfcheck
