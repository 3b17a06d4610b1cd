#pragma once

#include <vector>

#include "baselines/model/comparison.hpp"
#include "baselines/model/policy.hpp"
#include "baselines/verdict/levels/series_question.hpp"

// What the rows of printed and traced cases need besides their levels, from stored runs and pairs
// alike.
namespace perfcheck {

// A case, among all those of its run.
struct case_in_run {
  const case_result& own;
  const std::vector<case_result>& all;
};

// Each is for a row that has its two values, before `decide`.
void weigh_printed_values(case_verdict& row, series_finding& finding, const case_result& baseline,
                          const case_result& candidate);
void weigh_traced_values(case_verdict& row, series_finding& finding, case_in_run baseline,
                         case_in_run candidate, const gate_policy& policy);

// Not if it was warm-up already, stands apart on neither side, or is beyond the end of a log.
bool is_worth_judging(case_metric position, const case_result& baseline,
                      const case_result& candidate);
// A position keeps its row only if that says something worse than its case's does.
void drop_quiet_positions(std::vector<case_verdict>& rows);

// Such a kernel is evidence, and decides nothing. With one side, give it twice.
bool is_small_kernel(const case_result& baseline, const case_result& candidate,
                     const gate_policy& policy);

}  // namespace perfcheck
