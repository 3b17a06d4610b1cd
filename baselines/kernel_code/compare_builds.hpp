#pragma once

#include "baselines/model/kernel_code.hpp"

namespace perfcheck {

// Occupancy is for `block_size` threads, or else for a kernel's launch bounds, or else for 256.
kernel_diff compare_builds(built_code baseline, built_code candidate,
                           const std::vector<code_gate>& gates,
                           std::optional<std::int64_t> block_size = {});

}  // namespace perfcheck
