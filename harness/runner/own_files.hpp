#pragma once

#include <filesystem>

// What comes with the program. The paths from it are the same before and after it is installed.
namespace perfcheck {

std::filesystem::path tracer_library();
std::filesystem::path python_package_folder();

}  // namespace perfcheck
