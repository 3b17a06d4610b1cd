#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "app/workflows/measure/measure_request.hpp"

namespace perfcheck {

// Runs a build command in `folder`, watched. Its log is in `out`.
process_result run_build(const std::string& command, const std::filesystem::path& folder,
                         std::map<std::string, std::string> environment, process_output output,
                         file_watch& watch);

// Builds the user's own tree, unless asked not to, and throws if that fails. It sees to it that
// nothing stays from a build with other flags, settings or sources.
void build_project(const project& here, const measure_request& request);

}  // namespace perfcheck
