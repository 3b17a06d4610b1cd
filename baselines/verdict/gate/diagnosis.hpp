#pragma once

#include "baselines/model/comparison.hpp"

namespace perfcheck {

// Whether the rounds behind a decided row can add to its reason. Most rows need none loaded.
bool is_worth_diagnosing(const case_verdict& row);

// Adds what the two sides' rounds show: whether the change came with a change in the SM clock, and
// what would make an inconclusive case quieter. The verdict stays.
void diagnose(case_verdict& row, const case_result& baseline, const case_result& candidate);

}  // namespace perfcheck
