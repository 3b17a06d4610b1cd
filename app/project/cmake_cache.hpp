#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace perfcheck {

// An entry of CMakeCache.txt reads NAME:TYPE=VALUE, and its key is NAME:TYPE.
std::map<std::string, std::string> read_cmake_cache(const std::filesystem::path& file);

}  // namespace perfcheck
