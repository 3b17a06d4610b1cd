#pragma once

#include <filesystem>

#include "app/workflows/inputs/run_inputs.hpp"

// A commit's checkout lacks what git ignores: data, an unpacked SDK, a build's local settings. It
// gets the user's, but no cache and nothing that a build has made.
namespace perfcheck {

// The ignored files and folders that could be inputs.
path_set ignored_inputs(const working_tree& tree);

// Brings the place's copies of them up to date, and lists them in its ledger. A large file or
// folder is linked.
void supply_ignored_files(built_place& place, const path_set& ignored, const working_tree& tree);

}  // namespace perfcheck
