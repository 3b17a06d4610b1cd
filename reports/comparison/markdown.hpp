#pragma once

#include <string>

#include "baselines/model/comparison.hpp"

namespace perfcheck {

// For a job summary or a comment. Lists are cut short until it fits GitHub's 65,536 characters.
std::string render_comparison_markdown(const comparison& result);

}  // namespace perfcheck
