#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace perfcheck {

// Finds nsys, ncu or cuobjdump: on PATH, else in a CUDA toolkit or an Nsight install.
std::optional<std::filesystem::path> find_toolkit_program(const std::string& name);

}  // namespace perfcheck
