#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace perfcheck {

// Finds nsys, ncu or cuobjdump: on PATH, else in a CUDA toolkit or an Nsight install.
std::optional<std::filesystem::path> find_toolkit_program(const std::string& name);

std::vector<std::string> toolkit_copies_of_cupti();

}  // namespace perfcheck
