#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/workflows/inputs/working_tree.hpp"

// A CMake folder keeps a setting's first value for ever. Only the user's choices may stay; the rest
// must follow the commit. In a folder that `build` configured, the choices are what was changed
// between builds. In one that the user did, they are what differs from the project's defaults.
namespace perfcheck {

using cmake_settings = std::map<std::string, std::string>;  // by name

// A folder's cache without CMake's own entries, by NAME:TYPE.
cmake_settings settings_in(const std::filesystem::path& folder);
std::string name_in(const std::string& key);

// The folder that a build command names, relative to the project; empty if it names none.
std::filesystem::path cmake_folder_named_by(const std::string& build_command);
// Those that the project's builds are known to use.
path_set cmake_folders_of(const project& here);
// The one whose settings another commit gets.
std::optional<std::filesystem::path> configured_cmake_folder(const project& here);

// What `option`, `set(… CACHE …)`, presets and the build command's `-D` give settings. A default
// that CMake has to work out is given as it is written. Without a commit, those of the tree.
cmake_settings cmake_defaults(const working_tree& tree, const std::string& commit = "");
bool is_same_cmake_value(const std::string& one, const std::string& other);
bool is_literal_cmake_value(const std::string& value);

// The settings of the user's folder that still hold a default which the project has since changed.
std::vector<std::string> left_over_settings(const working_tree& tree);
// The user's choices, by NAME:TYPE. Nothing if the user configured the folder.
std::optional<cmake_settings> choices_in(const std::filesystem::path& folder);

// Has the next build work out again what is no choice and may have changed. Returns whether
// anything was reset.
bool reset_cmake_folders(const working_tree& tree, bool is_new_recipe);
// After a build. `before` are the folders that were configured already.
void remember_cmake_folders(const project& here, const path_set& before, const file_uses& uses);
bool was_first_configured(const std::filesystem::path& folder, const file_uses& uses);

}  // namespace perfcheck
