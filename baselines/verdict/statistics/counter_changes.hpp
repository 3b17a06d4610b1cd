#pragma once

#include <vector>

#include "baselines/model/profile.hpp"

namespace perfcheck {

// The kernel that lost the most time comes first, and under each, the counter that moved most.
std::vector<counter_change> changed_counters(const std::vector<counted_kernel>& baseline,
                                             const std::vector<counted_kernel>& candidate);

}  // namespace perfcheck
