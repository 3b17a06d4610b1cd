#pragma once

#include "baselines/model/comparison.hpp"

namespace perfcheck {

// Fills `differences` and `same_binaries`. The platform must have both of its headers.
void describe_environments(platform_comparison& platform, const run_details& baseline,
                           const run_details& candidate);

}  // namespace perfcheck
