#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace perfcheck {

// The values of CMAKE_CUDA_ARCHITECTURES that a new build folder would not inherit: those of the
// project's presets, else of its configured build folders. Throws if a file cannot be read.
std::set<std::string> architectures_set_outside_lists(const std::filesystem::path& root);

}  // namespace perfcheck
