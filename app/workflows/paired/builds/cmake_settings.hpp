#pragma once

#include <set>
#include <string>

#include "baselines/git/repository.hpp"

namespace perfcheck {

// A command such as `cmake --build build` needs a build folder that a fresh checkout lacks. This is
// the shell command that configures one as the user's own is configured, to be run at the
// checkout's root. It is empty if `build_command` does not start that way. Throws
// `unbuildable_error` if the user's folder builds sources from outside the repository.
std::string configure_command_for(const std::string& build_command, const repository& git);

// The settings that `configure_command` imposes on `commit`, though it gave them other defaults
// than the working tree does.
std::set<std::string> overridden_defaults(const std::string& configure_command,
                                          const repository& git, const std::string& commit);

}  // namespace perfcheck
