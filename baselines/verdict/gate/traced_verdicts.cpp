#include "baselines/verdict/gate/traced_verdicts.hpp"

#include <algorithm>

#include "baselines/record/summaries.hpp"
#include "baselines/verdict/constants.hpp"

namespace perfcheck {
namespace {

double usual(const case_result& result, case_metric metric) {
  return mean_of(usual_round_times(result, metric));
}

// That of a range. Null if its run left it out.
const case_result* program_of(traced_side range) {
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
bool has_lost_backlog(traced_side baseline, traced_side candidate) {
  const case_result* before = program_of(baseline);
  const case_result* now = program_of(candidate);
  return before != nullptr && now != nullptr &&
         find_case(candidate.all, candidate.own.name + "/kernels") == nullptr &&
         level_ns(*now) < (1 - constants::quiet_round_deviation) * level_ns(*before) &&
         usual(*now, elapsed_metric) < usual(*before, elapsed_metric);
}

}  // namespace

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

void weigh_traced_values(case_verdict& row, series_finding& finding, traced_side baseline,
                         traced_side candidate, const gate_policy& policy) {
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
