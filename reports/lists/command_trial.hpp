#pragma once

#include <string>

#include "baselines/model/command_outcome.hpp"
#include "reports/text/terminal_style.hpp"

namespace perfcheck {

// The output with what was read from each line, and then the cases.
std::string render_command_trial(const std::string& name, const command_outcome& outcome,
                                 const terminal_style& style);

}  // namespace perfcheck
