#include "app/project/cmake_cache.hpp"

#include "support/files.hpp"
#include "support/text.hpp"

namespace perfcheck {

std::map<std::string, std::string> read_cmake_cache(const std::filesystem::path& file) {
  std::map<std::string, std::string> entries;
  for (const std::string& line : split(read_file(file), '\n')) {
    const std::size_t equals = line.find('=');
    if (equals == std::string::npos || line.starts_with('#') || line.starts_with("//")) continue;
    entries[line.substr(0, equals)] = line.substr(equals + 1, line.find('\r') - equals - 1);
  }
  return entries;
}

}  // namespace perfcheck
