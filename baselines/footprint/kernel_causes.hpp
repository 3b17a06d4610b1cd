#pragma once

#include <vector>

#include "baselines/model/footprint.hpp"

namespace perfcheck {

// A list for each kernel that differs. Kernels are matched as `diff` matches them, so a rename
// alone is no cause.
std::vector<cause_list> kernel_causes(const std::vector<launched_kernel>& baseline,
                                      const std::vector<launched_kernel>& candidate);

}  // namespace perfcheck
