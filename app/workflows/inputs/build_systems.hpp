#pragma once

#include <filesystem>
#include <optional>

#include "app/workflows/inputs/working_tree.hpp"

// Questions to the build system that made a binary. None of them builds anything.
namespace perfcheck {

// Whether the binary lies in a CMake folder for sources under `root`.
bool is_configured_from(const std::filesystem::path& binary, const std::filesystem::path& root);

// Those of `sources`, all newer than the binary, that it depends on. Nothing if there is no Ninja,
// CMake or Make to say.
std::optional<path_set> sources_behind(const std::filesystem::path& binary, const path_set& sources,
                                       const working_tree& tree);

}  // namespace perfcheck
