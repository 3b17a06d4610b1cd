#pragma once

#include <string_view>
#include <vector>

#include "baselines/model/profile.hpp"

namespace perfcheck {

// Picks the counters that explain most slowdowns from Nsight Compute's raw page, printed as CSV
// with base units and mangled names. Throws if the text is no such page.
std::vector<counted_kernel> read_ncu_counters(std::string_view csv);

}  // namespace perfcheck
