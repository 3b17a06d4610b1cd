#include "app/starter/cuda_architectures.hpp"

#include "app/project/cmake_cache.hpp"
#include "baselines/formats/parsed_json.hpp"
#include "baselines/formats/plain_text.hpp"
#include "support/files.hpp"

namespace perfcheck {
namespace {

constexpr std::string_view architectures_variable = "CMAKE_CUDA_ARCHITECTURES";

std::set<std::string> architectures_of_presets(const std::filesystem::path& file) {
  std::set<std::string> found;
  if (!exists(file)) return found;
  const std::string text = read_file(file);
  const parsed_json presets{without_byte_order_mark(text), file.string()};
  for (const json_value& preset : presets.root().items_of("configurePresets")) {
    for (const json_value& variable : preset.members_of("cacheVariables")) {
      if (variable.key() != architectures_variable || variable.is(json_value::type::null)) continue;
      found.insert(variable.is(json_value::type::object) ? variable.text_or("value")
                                                         : variable.text());
    }
  }
  return found;
}

std::set<std::string> architectures_of_build_folders(const std::filesystem::path& root) {
  std::set<std::string> found;
  for (const auto& folder : std::filesystem::directory_iterator{root}) {
    const std::filesystem::path cache = folder.path() / "CMakeCache.txt";
    if (std::error_code unreadable; !exists(cache, unreadable)) continue;
    for (const auto& [key, value] : read_cmake_cache(cache)) {
      if (key.substr(0, key.find(':')) == architectures_variable) found.insert(value);
    }
  }
  return found;
}

}  // namespace

std::set<std::string> architectures_set_outside_lists(const std::filesystem::path& root) {
  std::set<std::string> found = architectures_of_presets(root / "CMakePresets.json");
  // A cache only repeats what CMakeLists.txt says, and a copy would not follow a later edit.
  if (found.empty() &&
      read_file(root / "CMakeLists.txt").find(architectures_variable) == std::string::npos)
    found = architectures_of_build_folders(root);
  found.erase("");
  return found;
}

}  // namespace perfcheck
