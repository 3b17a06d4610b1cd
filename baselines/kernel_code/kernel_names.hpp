#pragma once

#include <string>
#include <vector>

#include "baselines/model/kernel_code.hpp"

namespace perfcheck {

kernel_names names_of_kernel(const std::string& symbol);

// {"128", "pair<int, int>"} for gemm<128, pair<int, int>>. None for a plain function.
std::vector<std::string> template_arguments(const kernel_names& names);

// The timing library brings a few kernels of its own.
inline bool is_harness_kernel(const std::string& name) { return name.starts_with("perfcheck_"); }

}  // namespace perfcheck
