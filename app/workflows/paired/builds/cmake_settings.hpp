#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "app/workflows/paired/builds/relocation.hpp"

namespace perfcheck {

// The user's CMake settings, for another commit's build. Empty if there are none.
struct cmake_configuration {
  std::filesystem::path folder;                // from the project's
  std::filesystem::path users_folder;          // as CMake spells it
  std::filesystem::path sources;               // only if the build command does not configure
  std::map<std::string, std::string> entries;  // by NAME:TYPE
};

// It leaves out what is only today's default, where the commit has its own. Throws
// `unbuildable_error` if the command needs the user's folder, and that is for other sources.
cmake_configuration configuration_for(const std::string& build_command, const working_tree& tree,
                                      const std::string& commit);

// Puts the settings in the project's folder of a checkout. Returns what must be run before the
// build command, with its `&&`.
std::string prepare_cmake_folder(const cmake_configuration& configuration,
                                 const std::filesystem::path& project, const relocation& moved);

}  // namespace perfcheck
