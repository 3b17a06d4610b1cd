#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace perfcheck {

// What a built file holds, by its headers alone. cuobjdump passes over damage in silence.
struct file_survey {
  std::size_t cubins = 0;
  std::multiset<std::string> uncompiled_modules;  // hashes of those with only PTX or link-time code
};

// Takes an executable, a library, an object, a fatbin or a cubin; any other file has no device
// code. Throws if it cannot be read, or is damaged.
file_survey survey_file(const std::filesystem::path& path);

}  // namespace perfcheck
