#pragma once

#include <filesystem>
#include <vector>

#include "harness/runner/benchmark_program.hpp"

namespace perfcheck {

// The folders from which the program's Python imports: those of PYTHONPATH, of `.pth` files and of
// editable installs. None if there is no Python.
std::vector<std::filesystem::path> python_folders_of(const benchmark_program& program);

}  // namespace perfcheck
