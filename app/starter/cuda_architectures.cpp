#include "app/starter/cuda_architectures.hpp"

#include "app/project/cmake_cache.hpp"
#include "baselines/formats/parsed_json.hpp"
#include "baselines/formats/plain_text.hpp"
#include "support/files.hpp"

namespace perfcheck {
namespace {

namespace fs = std::filesystem;

constexpr const char* architectures_variable = "CMAKE_CUDA_ARCHITECTURES";

using choices = std::set<std::string>;

void add_presets(const fs::path& file, choices& found, std::set<fs::path>& seen) {
  if (!exists(file) || !seen.insert(canonical(file)).second) return;
  const std::string text = read_file(file);
  const parsed_json presets{without_byte_order_mark(text), file.string()};
  for (const json_value& included : presets.root().items_of("include"))
    add_presets(file.parent_path() / included.text(), found, seen);
  for (const json_value& preset : presets.root().items_of("configurePresets")) {
    for (const auto& [group, name] :
         {std::pair{"cacheVariables", architectures_variable}, {"environment", "CUDAARCHS"}}) {
      const auto variables = preset.find(group);
      if (const auto chosen = variables ? variables->find(name) : std::nullopt) {
        found.insert(chosen->is(json_value::type::object) ? chosen->text_or("value")
                                                          : chosen->text());
        break;
      }
    }
  }
}

// An entry without a type came from the command line. One with a type may only repeat the
// compiler's default or CMakeLists.txt, and a copy would not follow a later change of those.
void add_build_folders(const fs::path& folder, int depth, bool lists_choose, choices& found) {
  const choices compiler_defaults{"52", "75"};
  std::error_code unreadable;
  if (exists(folder / "CMakeCache.txt", unreadable)) {
    for (const auto& [key, value] : read_cmake_cache(folder / "CMakeCache.txt")) {
      if (key.substr(0, key.find(':')) != architectures_variable) continue;
      if (key.ends_with(":UNINITIALIZED") || !(lists_choose || compiler_defaults.contains(value)))
        found.insert(value);
    }
  } else if (depth > 0) {
    for (const auto& each : fs::directory_iterator{folder, unreadable})
      add_build_folders(each.path(), depth - 1, lists_choose, found);
  }
}

}  // namespace

std::set<std::string> architectures_set_outside_lists(const fs::path& root) {
  choices found;
  std::set<fs::path> seen;
  for (const char* name : {"CMakePresets.json", "CMakeUserPresets.json"}) {
    if (found.empty()) add_presets(root / name, found, seen);
  }
  const bool lists_choose =
      read_file(root / "CMakeLists.txt").find(architectures_variable) != std::string::npos;
  constexpr int deepest_build_folder = 3;  // out/build/release
  if (found.empty()) add_build_folders(root, deepest_build_folder, lists_choose, found);
  found.erase("");
  return found;
}

}  // namespace perfcheck
