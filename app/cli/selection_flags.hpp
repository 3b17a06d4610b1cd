#pragma once

#include "app/cli/command.hpp"
#include "app/workflows/data/run_selection.hpp"

namespace perfcheck {

// --run, --commit, --gpu and --since.
void add_selection_flags(command& target, run_selection& selection);

}  // namespace perfcheck
