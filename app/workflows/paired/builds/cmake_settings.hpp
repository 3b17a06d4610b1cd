#pragma once

#include <set>
#include <string>

#include "baselines/git/repository.hpp"

namespace perfcheck {

struct cmake_configuration {
  std::string command;             // for a shell at the checkout's root
  std::set<std::string> settings;  // the variables that it sets
};

// A command such as `cmake --build build` needs a build folder that a fresh checkout lacks. This
// configures one as the user's own is configured. It is empty if `build_command` does not start
// that way. Throws `unbuildable_error` if the user's folder builds sources from outside the
// repository.
cmake_configuration configuration_for(const std::string& build_command, const repository& git);

// The settings that are imposed on `commit`, though it gave them other defaults than the working
// tree does.
std::set<std::string> overridden_defaults(const cmake_configuration& configuration,
                                          const repository& git, const std::string& commit);

}  // namespace perfcheck
