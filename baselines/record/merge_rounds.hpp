#pragma once

#include <string>
#include <vector>

#include "baselines/model/case_result.hpp"

namespace perfcheck {

// Adds one process's result for a case to a run's cases, which stay sorted by name. A failure in
// any round fails the case. A round whose hold gave way, unlike the first's, is dropped: its times
// include the launch delay. `median_ns` is left for the caller to set once all rounds are in.
// pytest-benchmark may give a million samples, so such a round keeps its summary and a selection.
void merge_round(std::vector<case_result>& cases, case_result result, int round_index);

// Among a run's cases, which are sorted by name; null if it has none of that name.
const case_result* find_case(const std::vector<case_result>& cases, const std::string& name);

}  // namespace perfcheck
