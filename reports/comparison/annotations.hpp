#pragma once

#include <string>

#include "baselines/model/comparison.hpp"

namespace perfcheck {

// Workflow commands for GitHub Actions, a line each.
std::string render_github_annotations(const comparison& result);

}  // namespace perfcheck
