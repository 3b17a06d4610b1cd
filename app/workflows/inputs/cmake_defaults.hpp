#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/workflows/inputs/working_tree.hpp"

// A CMake folder keeps a setting's first value for ever. Where that was only the project's default,
// it is no choice of the user's, and must follow the commit.
namespace perfcheck {

using cmake_settings = std::map<std::string, std::string>;  // by name

// The folder that a build command names, relative to the project; empty if it names none.
std::filesystem::path cmake_folder_named_by(const std::string& build_command);
// That folder, or else `build/`, if the user has configured it.
std::optional<std::filesystem::path> configured_cmake_folder(const project& here);

// What `option`, `set(… CACHE …)`, presets and the build command's `-D` give settings. A default
// that CMake has to work out is given as it is written. Without a commit, those of the tree.
cmake_settings cmake_defaults(const working_tree& tree, const std::string& commit = "");
bool is_same_cmake_value(const std::string& one, const std::string& other);
bool is_literal_cmake_value(const std::string& value);

// The settings of the user's folder that still hold a default which the project has since changed.
std::vector<std::string> left_over_settings(const working_tree& tree);
// Has them take their new defaults.
void reset_left_over_settings(const working_tree& tree);
// After a build: what the folder holds from now on is the user's choice, or today's default.
void remember_cmake_defaults(const working_tree& tree);

}  // namespace perfcheck
