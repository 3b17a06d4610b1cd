#pragma once

#include <string>

#include "baselines/model/comparison.hpp"

namespace perfcheck {

// A suite for each GPU model. An unknown outcome is an error, so that it never shows as green.
std::string render_comparison_junit(const comparison& result);

}  // namespace perfcheck
