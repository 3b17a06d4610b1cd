#include "app/workflows/paired/builds/cmake_settings.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "app/project/cmake_cache.hpp"
#include "app/workflows/inputs/cmake_defaults.hpp"
#include "app/workflows/inputs/file_kinds.hpp"
#include "app/workflows/paired/builds/build_cache.hpp"
#include "baselines/record/quoting.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace perfcheck {

cmake_configuration configuration_for(const std::string& build_command, const working_tree& tree,
                                      const std::string& commit) {
  static const RE2 only_builds{R"(^\s*(?:cmake\s+--build|(?:make|ninja)\b[^&;|]*\s-C)\s)"};
  static const RE2 chooses_generator{R"(\s(?:-G|--preset))"};
  const auto users_folder = configured_cmake_folder(tree.here());
  if (!users_folder) return {};
  const bool configures = !RE2::PartialMatch(build_command, only_builds);
  std::map<std::string, std::string> cache = read_cmake_cache(*users_folder / "CMakeCache.txt");
  const std::string sources = cache["CMAKE_HOME_DIRECTORY:INTERNAL"];
  if (!path_below(sources, tree.root())) {
    if (configures) return {};
    throw unbuildable_error(fmt::format(
        "{} is for the sources in '{}', outside this repository; configure that folder afresh, or "
        "start `build` in perfcheck.toml with the command that configures it",
        users_folder->string(), sources));
  }

  cmake_configuration found{cmake_folder_named_by(build_command),
                            cache["CMAKE_CACHEFILE_DIR:INTERNAL"], configures ? "" : sources};
  if (found.folder.empty()) found.folder = users_folder->lexically_relative(tree.here().root);
  if (const auto choices = configures ? choices_in(*users_folder) : std::nullopt) {
    found.entries = *choices;
    return found;
  }
  const cmake_settings today = cmake_defaults(tree);
  const cmake_settings then = cmake_defaults(tree, commit);
  for (const auto& [key, value] : settings_in(*users_folder)) {
    const std::string name = name_in(key);
    const bool is_default = today.contains(name) && (!is_literal_cmake_value(today.at(name)) ||
                                                     is_same_cmake_value(today.at(name), value));
    if (is_default && (then.contains(name) ? then.at(name) != today.at(name) : configures))
      continue;
    found.entries[key] = value;
  }
  if (RE2::PartialMatch(build_command, chooses_generator)) {
    std::erase_if(found.entries,
                  [](auto& each) { return each.first.starts_with("CMAKE_MAKE_PROGRAM:"); });
  } else {
    found.entries["CMAKE_GENERATOR:INTERNAL"] = cache["CMAKE_GENERATOR:INTERNAL"];
  }
  return found;
}

std::string prepare_cmake_folder(const cmake_configuration& configuration,
                                 const std::filesystem::path& project, const relocation& moved) {
  const std::filesystem::path folder = (project / configuration.folder).lexically_normal();
  if (configuration.entries.empty() || !is_within(folder, moved.place().folder)) return "";
  std::string lines;
  for (const auto& [key, value] : configuration.entries) {
    const bool is_output = key.starts_with("CMAKE_INSTALL_") || key.find("_OUTPUT_") != key.npos;
    // The user's folder may be a link to somewhere else.
    const bool is_in_folder = is_within(value, configuration.users_folder);
    lines += fmt::format("{}={}\n", key,
                         is_in_folder
                             ? replaced(value, configuration.users_folder.native(), folder.native())
                             : moved(value, is_output));
  }
  write_file(folder / "CMakeCache.txt", lines);
  if (configuration.sources.empty()) return "";
  return fmt::format("cmake -S {} -B {} && ",
                     shell_word(moved(configuration.sources.native(), true)),
                     shell_word(folder.native()));
}

}  // namespace perfcheck
