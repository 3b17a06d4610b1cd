#pragma once

#include <string>

#include "baselines/model/comparison.hpp"
#include "reports/text/terminal_style.hpp"

namespace perfcheck {

// Folding hides the unchanged cases, and the end of each long list.
enum class folding { folded, everything };

std::string render_comparison_table(const comparison& result, const terminal_style& style,
                                    folding fold = folding::folded);

}  // namespace perfcheck
