#pragma once

#include <cstdint>
#include <vector>

#include "baselines/model/case_result.hpp"
#include "baselines/record/case_plan.hpp"
#include "harness/runner/adapters/program_adapter.hpp"

namespace perfcheck {

// The next round of a case, given its rounds so far; null before the first.
case_plan plan_next_round(const suite_case& entry, const case_result* so_far);
case_plan plan_for_footprint(const suite_case& entry);

// A different order in each round, so that no case always follows the same other. It depends on
// the names and not on their number, so two commits with different suites still agree.
void shuffle_cases(std::vector<suite_case>& cases, std::uint32_t seed, int round);

}  // namespace perfcheck
