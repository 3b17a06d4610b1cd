#include "app/workflows/inputs/cmake_defaults.hpp"

#include <fmt/format.h>
#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>

#include "app/project/cmake_cache.hpp"
#include "app/project/policy_source.hpp"
#include "app/workflows/inputs/file_kinds.hpp"
#include "harness/binary/elf_file.hpp"
#include "support/console.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

constexpr const char* defaults_table = "defaults";
constexpr const char* values_table = "values";  // after the last build, if `build` made the folder
constexpr const char* choices_table = "choices";

std::filesystem::path defaults_file(const std::filesystem::path& folder) {
  return folder / "CMakeFiles/perfcheck-defaults";
}

// A package's build back end configures a folder in its own way.
bool is_packaged(const project& here) {
  static const RE2 packager{R"(\b(?:pip3?|uv|setup\.py|cargo)\b)"};
  return RE2::PartialMatch(here.config.build, packager) &&
         here.config.build.find("cmake ") == std::string::npos;
}

// The build command, with the shell scripts that it names.
std::string recipe_at(const project& here, const std::string& commit) {
  static const RE2 script{R"(([\w./-]+\.sh)\b)"};
  const std::string command =
      commit.empty() ? here.config.build : readable_config_at(here, commit).build;
  std::string recipe = " " + command;
  re2::StringPiece rest{command};
  for (std::string name; RE2::FindAndConsume(&rest, script, &name);) {
    const std::string path = std::filesystem::path{name}.lexically_normal();
    recipe += "\n" + (commit.empty() ? std::string{mapped_file{here.root / path}.bytes()}
                                     : here.git->file_at(commit, path).value_or(""));
  }
  return recipe;
}

bool always_configures(const project& here) {
  static const RE2 configuring{R"(\bcmake +(?:-[BDGSC]|--preset|--workflow|--toolchain|\.))"};
  static const RE2 only_once{R"((?:\btest|\[) +(?:! +)?-[def]\b)"};
  const std::string recipe = recipe_at(here, "");
  return is_packaged(here) ||
         (RE2::PartialMatch(recipe, configuring) && !RE2::PartialMatch(recipe, only_once));
}

std::string unquoted(std::string_view text) {
  text = trim(text);
  const bool is_quoted =
      text.size() > 1 && (text.front() == '"' || text.front() == '\'') && text.back() == text[0];
  return std::string{is_quoted ? text.substr(1, text.size() - 2) : text};
}

void add_matches(cmake_settings& settings, re2::StringPiece text, const RE2& definition,
                 const char* if_empty) {
  for (std::string name, value; RE2::FindAndConsume(&text, definition, &name, &value);)
    settings.try_emplace(name, trim(value).empty() ? if_empty : unquoted(value));
}

// The files that match, one after another, without their comments.
std::string text_of_files(const repository& git, const std::string& commit,
                          const std::vector<std::string>& patterns) {
  std::vector<std::string> words{"grep",        "-h",  "--no-color", "--no-line-number",
                                 "--no-column", "-vE", "-e",         "^[[:space:]]*#"};
  if (!commit.empty()) words.push_back(commit);
  words.emplace_back("--");
  words.insert(words.end(), patterns.begin(), patterns.end());
  return git.run(std::move(words)).out;
}

std::vector<cmake_settings> former_defaults(const working_tree& tree,
                                            const std::filesystem::path& folder) {
  if (exists(defaults_file(folder))) return {ledger{defaults_file(folder)}.at(defaults_table)};
  std::vector<cmake_settings> former;
  std::error_code absent;
  for (const auto& each : std::filesystem::directory_iterator{folder / "CMakeFiles", absent}) {
    // Only the first configuration writes this.
    for (const std::string& commit : tree.checked_out_at(each.path() / "CMakeSystem.cmake"))
      former.push_back(cmake_defaults(tree, commit));
  }
  return former;
}

}  // namespace

cmake_settings settings_in(const std::filesystem::path& folder) {
  cmake_settings entries = read_cmake_cache(folder / "CMakeCache.txt");
  std::erase_if(entries, [](const auto& each) {
    return each.first.ends_with(":INTERNAL") || each.first.ends_with(":STATIC");
  });
  return entries;
}

std::string name_in(const std::string& key) { return key.substr(0, key.rfind(':')); }

std::filesystem::path cmake_folder_named_by(const std::string& build_command) {
  static const RE2 flag{
      R"((?:\bcmake\s+--build\s+|\bcmake\b[^&;|]*?\s-B\s*|)"
      R"(\b(?:make|ninja)\b[^&;|]*?\s-C\s*|\bcd\s+)("[^"]*"|[^\s&;|"-][^\s&;|]*))"};
  std::string word;
  if (!RE2::PartialMatch(build_command, flag, &word)) return {};
  const std::filesystem::path folder = unquoted(word);
  return folder.is_relative() ? (folder / "").lexically_normal().parent_path() : "";
}

path_set cmake_folders_of(const project& here) {
  if (!here.git || here.config.build.empty()) return {};
  path_set folders;
  if (const auto name = cmake_folder_named_by(here.config.build); !name.empty())
    folders.insert(here.root / name);
  const ledger builds{tree_ledger_file(here)};
  for (const auto& [path, nothing] : builds.at(tree_ledger::kept)) {
    if (path.ends_with("/CMakeCache.txt"))
      folders.insert(std::filesystem::path{path}.parent_path());
  }
  path_set outermost;
  for (const std::filesystem::path& each : folders) {
    const std::filesystem::path folder = each.lexically_normal();
    const auto holds_it = [&](const auto& other) {
      return path_below(folder, weakly_canonical(other)).has_value();
    };
    if (exists(folder / "CMakeCache.txt") && std::ranges::none_of(outermost, holds_it))
      outermost.insert(folder);
  }
  return outermost;
}

std::optional<std::filesystem::path> configured_cmake_folder(const project& here) {
  const path_set folders = is_packaged(here) ? path_set{} : cmake_folders_of(here);
  const std::filesystem::path named =
      (here.root / cmake_folder_named_by(here.config.build)).lexically_normal();
  if (folders.contains(named)) return named;
  if (folders.empty()) return std::nullopt;
  // The one that was used last, should the project have moved on to another.
  return std::ranges::max(folders, {}, [](const std::filesystem::path& each) {
    std::error_code absent;
    return last_write_time(each / "CMakeCache.txt", absent);
  });
}

cmake_settings cmake_defaults(const working_tree& tree, const std::string& commit) {
  static const RE2 flag{R"(\s-D\s*(\w+)(?::\w+)?=("[^"]*"|'[^']*'|[^\s&;]*))"};
  static const RE2 preset{
      R"re("([A-Z]\w*)"\s*:\s*(?:\{[^}]*"value"\s*:\s*)?("[^"]*"|true|false))re"};
  static const RE2 option{R"re((?i)\boption\s*\(\s*(\w+)\s+"(?:[^"\\]|\\.)*"([^)]*)\))re"};
  static const RE2 cached{R"re(\b(?i:set)\s*\(\s*(\w+)\s+((?:"[^"]*"|[^()"])*?)\s+CACHE\s)re"};
  const project& here = tree.here();
  const std::string build = recipe_at(here, commit);
  cmake_settings settings;
  add_matches(settings, build, flag, "");
  if (build.find("--preset") != build.npos)
    add_matches(settings, text_of_files(*here.git, commit, {"*CMakePresets.json"}), preset, "");
  const std::string lists = text_of_files(*here.git, commit, {"*CMakeLists.txt", "*.cmake"});
  add_matches(settings, lists, option, "OFF");
  add_matches(settings, lists, cached, "");
  // CMake takes the first value of a language's flags from a variable, or from a toolchain file.
  static const RE2 from_variable{R"(\s(C|CXX|CUDA)FLAGS=("[^"]*"|'[^']*'|[^\s&;]*))"};
  static const RE2 from_toolchain{R"re(\b(?i:set)\s*\(\s*(CMAKE_\w+)_INIT\s+([^)]*)\))re"};
  cmake_settings languages;
  add_matches(languages, build, from_variable, "");
  for (const auto& [language, flags] : languages)
    settings.try_emplace("CMAKE_" + language + "_FLAGS", flags);
  add_matches(settings, lists, from_toolchain, "");
  return settings;
}

bool is_same_cmake_value(const std::string& one, const std::string& other) {
  static const RE2 yes{"(?i)on|yes|true|1"};
  static const RE2 no{"(?i)off|no|false|0"};
  const auto are_both = [&](const RE2& kind) {
    return RE2::FullMatch(one, kind) && RE2::FullMatch(other, kind);
  };
  return one == other || are_both(yes) || are_both(no);
}

bool is_literal_cmake_value(const std::string& value) { return value.find('$') == value.npos; }

std::vector<std::string> left_over_settings(const working_tree& tree) {
  const auto folder = configured_cmake_folder(tree.here());
  if (!folder) return {};
  const cmake_settings today = cmake_defaults(tree);
  const std::vector<cmake_settings> former = former_defaults(tree, *folder);
  std::vector<std::string> names;
  for (const auto& entry : read_cmake_cache(*folder / "CMakeCache.txt")) {
    const std::string name = name_in(entry.first);
    const std::string& value = entry.second;
    const auto now = today.find(name);
    if (now != today.end() && is_same_cmake_value(now->second, value)) continue;
    const auto gave_it = [&](const cmake_settings& then) {
      const auto old = then.find(name);
      return old != then.end() && (now == today.end() || now->second != old->second) &&
             (is_same_cmake_value(old->second, value) || !is_literal_cmake_value(old->second));
    };
    if (std::ranges::any_of(former, gave_it)) names.push_back(name);
  }
  return names;
}

std::optional<cmake_settings> choices_in(const std::filesystem::path& folder) {
  const ledger kept{defaults_file(folder)};
  if (kept.at(values_table).empty()) return std::nullopt;
  cmake_settings choices = settings_in(folder);
  std::erase_if(choices, [&](const auto& each) {
    return !kept.at(choices_table).contains(name_in(each.first)) &&
           kept.at(values_table).contains(each.first) &&
           kept.at(values_table).at(each.first) == each.second;
  });
  return choices;
}

bool reset_cmake_folders(const working_tree& tree, bool is_new_recipe) {
  bool has_reset = false;
  for (const std::filesystem::path& folder : cmake_folders_of(tree.here())) {
    const std::filesystem::path cache = folder / "CMakeCache.txt";
    const bool is_packagers = is_packaged(tree.here());
    const auto choices = is_packagers ? cmake_settings{} : choices_in(folder);
    std::string lines;
    if (choices && always_configures(tree.here())) {
      ledger kept{defaults_file(folder)};
      // By name, since a setting that is given without a type gets one later.
      for (const auto& [key, value] : *choices) kept[choices_table][name_in(key)];
      if (!choices->empty()) kept.save(defaults_file(folder));
      if (!is_new_recipe) continue;
      for (const auto& [key, value] : *choices) lines += key + "=" + value + "\n";
    } else {
      const std::vector<std::string> names = folder == configured_cmake_folder(tree.here())
                                                 ? left_over_settings(tree)
                                                 : std::vector<std::string>{};
      if (names.empty()) continue;
      print_note(fmt::format("resetting {} in {}, as the project's default has changed",
                             fmt::join(names, ", "), cache.string()));
      for (const auto& [key, value] : read_cmake_cache(cache)) {
        if (std::ranges::count(names, name_in(key)) == 0) lines += key + "=" + value + "\n";
      }
    }
    if (lines.empty()) {
      remove(cache);
    } else {
      write_file(cache, lines);
    }
    has_reset = true;
  }
  return has_reset;
}

bool was_first_configured(const std::filesystem::path& folder, const file_uses& uses) {
  const std::filesystem::path inner = weakly_canonical(folder) / "CMakeFiles";
  for (auto each = uses.written.lower_bound(inner);
       each != uses.written.end() && is_within(*each, inner); ++each) {
    if (each->filename() == "CMakeSystem.cmake") return true;
  }
  return false;
}

void remember_cmake_folders(const project& here, const path_set& before, const file_uses& uses) {
  const path_set folders = cmake_folders_of(here);
  if (folders.empty()) return;
  const cmake_settings defaults = cmake_defaults(working_tree{here});
  for (const std::filesystem::path& folder : folders) {
    if (access(folder.c_str(), W_OK) != 0) continue;
    ledger kept{defaults_file(folder)};
    const bool is_new = !before.contains(folder) && was_first_configured(folder, uses);
    // Until its settings have been looked at, a folder's former defaults are still to be found.
    if (!is_new && !before.contains(folder) && kept.at(values_table).empty()) continue;
    kept[defaults_table] = defaults;
    if (!always_configures(here)) {
      kept[values_table].clear();
    } else if (is_new || !kept.at(values_table).empty()) {
      kept[values_table] = settings_in(folder);
    }
    kept.save(defaults_file(folder));
  }
}

}  // namespace perfcheck
