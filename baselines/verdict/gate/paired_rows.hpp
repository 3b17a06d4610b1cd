#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "baselines/model/comparison.hpp"
#include "baselines/verdict/gate/renames.hpp"
#include "baselines/verdict/gate/run_sequence.hpp"
#include "baselines/verdict/statistics/paired_estimate.hpp"
#include "baselines/verdict/statistics/paired_schedule.hpp"

namespace perfcheck {

// One metric of one case on both sides. It points into the runs, and a side may be null.
struct paired_row {
  gated_subject subject;
  const case_result* baseline = nullptr;
  const case_result* candidate = nullptr;
  paired_estimate found;

  bool both_are(case_status status) const;
  bool is_timed_alike() const;
  bool has_like_workloads() const;
};

// Lines the two runs up by their cases' current names: a row for each time and position, and one
// for each gated counter that the baseline reports, or that both footprints have.
std::vector<paired_row> pair_rows(const paired_runs& runs, const gate_policy& policy,
                                  const rename_table& renames);

// How many rows share the chance of a false alarm. A footprint's counters raise none.
std::size_t suite_size_of(const std::vector<paired_row>& rows);

// Gives the verdict those that the pair has.
void set_footprints(case_verdict& verdict, const paired_row& row);

struct judged_rows {
  std::vector<case_verdict> rows;
  std::vector<std::string> left_out;
};

// Judges two runs whose rounds of equal index were measured one after the other on one card. Drop
// the acceptances that the baseline has from the policy first.
judged_rows judge_paired(const paired_runs& runs, const gate_policy& policy);

// Those of these cases whose first pair gives no reason to doubt that both sides are the same code.
std::set<std::string> agreeing_cases(const paired_runs& runs, const gate_policy& policy,
                                     std::set<std::string> names);

// The cases that more pairs would tell more about, once for each undecided metric. Ask only at a
// look. `suspected` gives, by name, a slowdown to rule out in place of the usual 5%.
std::vector<undecided_case> undecided_cases(const paired_runs& runs, const gate_policy& policy,
                                            const std::map<std::string, double>& suspected = {},
                                            std::optional<case_metric> only_metric = {});

}  // namespace perfcheck
