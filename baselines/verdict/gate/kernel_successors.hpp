#pragma once

#include <vector>

#include "baselines/model/comparison.hpp"

namespace perfcheck {

// A change to a traced kernel's problem sizes can rename its cases, while less work hides their
// slowdown in the sums. So a case that is gone keeps the outcome from passing if a new one launches
// its kernel in the same shape, and is clearly slower.
void hold_slower_successors(std::vector<case_verdict>& rows);

}  // namespace perfcheck
