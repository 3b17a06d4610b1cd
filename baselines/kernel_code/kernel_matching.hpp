#pragma once

#include <vector>

#include "baselines/model/kernel_code.hpp"

namespace perfcheck {

// Pairs each kernel with its counterpart for the same architecture, across renames. Copies of a
// kernel that fare alike, as a template's do in several source files, give one pair.
std::vector<kernel_pair> match_kernels(std::vector<compiled_kernel> baseline,
                                       std::vector<compiled_kernel> candidate);

}  // namespace perfcheck
