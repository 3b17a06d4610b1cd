#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "app/workflows/inputs/working_tree.hpp"
#include "app/workflows/measure/measure_request.hpp"

// Builds the working tree, and remembers what its builds have read and made. That adds up over
// incremental builds.
namespace perfcheck {

// Runs a build command in `folder`, watched. Its log is in `out`.
process_result run_build(const std::string& command, const std::filesystem::path& folder,
                         std::map<std::string, std::string> environment, process_output output,
                         file_watch& watch);

// Builds the user's own tree, unless asked not to, and throws if that fails. It sees to it that
// nothing stays from a build with other flags, settings or sources.
void build_project(const project& here, const measure_request& request);

// A digest of the variables that could steer a build: all but those of the terminal, the session
// and the CI job's number.
std::string build_environment_digest();

// Whether the command, a variable, a build script or an ignored setting is not as at the last
// build.
bool has_recipe_changed(const working_tree& tree);
// A source that a build once read, and that has changed without any build's looking at it, as when
// a Makefile leaves a header out. Empty if there is none.
std::filesystem::path missed_source(const working_tree& tree);
// The binaries of builds that go by dates alone.
path_set dated_outputs(const working_tree& tree);

// Whether the last build was of the sources as they are now.
bool is_built_as_it_is(const working_tree& tree);
// Whether `build` made this file with today's environment and ignored settings.
bool was_built_like_today(const working_tree& tree, const std::filesystem::path& output);

}  // namespace perfcheck
