#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "app/workflows/inputs/working_tree.hpp"
#include "app/workflows/measure/measure_request.hpp"

namespace perfcheck {

// Runs a build command in `folder`, watched. Its log is in `out`.
process_result run_build(const std::string& command, const std::filesystem::path& folder,
                         std::map<std::string, std::string> environment, process_output output,
                         file_watch& watch);

// A digest of the variables that could steer a build: all but those of the terminal, the session
// and the CI job's number.
std::string build_environment_digest();

// Builds the user's own tree, unless asked not to, and throws if that fails. What the build read
// and made goes into the tree's ledger, which adds up over incremental builds.
void build_project(const project& here, const measure_request& request);

// Whether the last build was of the sources as they are now.
bool is_built_as_it_is(const working_tree& tree);
// Whether `build` made this file with today's environment and ignored settings.
bool was_built_like_today(const working_tree& tree, const std::filesystem::path& output);

}  // namespace perfcheck
