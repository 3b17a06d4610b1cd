#pragma once

#include <filesystem>
#include <string>

#include "app/project/project.hpp"

namespace perfcheck {

// Creates .perfcheck/NAME at the project's root, out of git's sight.
std::filesystem::path work_folder(const project& here, const std::string& name);

}  // namespace perfcheck
