#pragma once

#include <string>

#include "app/workflows/inputs/working_tree.hpp"
#include "baselines/verdict/gate/run_sequence.hpp"

namespace perfcheck {

// Pairs share the installed packages, unless `build` installs them. So a commit that pins another
// version of one was not measured whole. Returns that, with the fix; empty if it is not so.
// `candidate` is empty for the working tree.
std::string unmeasured_upgrade(const working_tree& tree, const paired_runs& runs,
                               const std::string& candidate);

}  // namespace perfcheck
