#pragma once

#include <string>
#include <vector>

#include "app/project/project.hpp"

namespace perfcheck {

// A line for each edit of perfcheck.toml since `commit` that could let slower code pass.
std::vector<std::string> config_changes_since(const project& here, const std::string& commit);

}  // namespace perfcheck
