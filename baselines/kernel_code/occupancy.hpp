#pragma once

#include <optional>

#include "baselines/model/kernel_code.hpp"

namespace perfcheck {

// The share of an SM's warps that blocks of this size can fill, without dynamic shared memory. It
// is 0 if no block fits, and nothing for an architecture that is not known.
std::optional<double> theoretical_occupancy(const kernel_resources& kernel, int architecture,
                                            std::int64_t block_size);

}  // namespace perfcheck
