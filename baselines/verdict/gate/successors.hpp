#pragma once

#include <vector>

#include "baselines/model/comparison.hpp"

namespace perfcheck {

// Names the new case that a missing one has likely become: the only one with its kernels, or else
// the only one that is as long and launches nothing else.
void suggest_renames(std::vector<case_verdict>& rows);

// A change to a traced kernel's problem sizes can rename its cases, while less work hides their
// slowdown in the sums. So a case that is gone keeps the outcome from passing if a new one launches
// its kernel in the same shape, and is clearly slower.
void hold_slower_successors(std::vector<case_verdict>& rows);

}  // namespace perfcheck
