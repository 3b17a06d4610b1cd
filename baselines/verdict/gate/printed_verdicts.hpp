#pragma once

#include <vector>

#include "baselines/model/comparison.hpp"
#include "baselines/verdict/levels/series_question.hpp"

// What the rows of printed cases need besides their levels, from stored runs and pairs alike.
namespace perfcheck {

// Not if it was warm-up already, stands apart on neither side, or is beyond the end of a log.
bool is_worth_judging(case_metric position, const case_result& baseline,
                      const case_result& candidate);

// Call it before the row is decided.
void weigh_printed_values(case_verdict& row, series_finding& finding, const case_result& baseline,
                          const case_result& candidate);

// A position keeps its row only if that says something worse than its case's does.
void drop_quiet_positions(std::vector<case_verdict>& rows);

}  // namespace perfcheck
