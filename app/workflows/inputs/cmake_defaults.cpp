#include "app/workflows/inputs/cmake_defaults.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "app/project/cmake_cache.hpp"
#include "app/project/policy_source.hpp"
#include "support/console.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

constexpr const char* defaults_table = "defaults";

std::filesystem::path defaults_file(const std::filesystem::path& folder) {
  return folder / "CMakeFiles/perfcheck-defaults";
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

std::filesystem::path cmake_folder_named_by(const std::string& build_command) {
  static const RE2 flag{
      R"((?:\bcmake\s+--build\s+|\bcmake\b[^&;|]*?\s-B\s*|)"
      R"(\b(?:make|ninja)\b[^&;|]*?\s-C\s*|\bcd\s+)("[^"]*"|[^\s&;|"-][^\s&;|]*))"};
  std::string word;
  if (!RE2::PartialMatch(build_command, flag, &word)) return {};
  const std::filesystem::path folder = unquoted(word);
  return folder.is_relative() ? (folder / "").lexically_normal().parent_path() : "";
}

std::optional<std::filesystem::path> configured_cmake_folder(const project& here) {
  // A package's build back end configures a folder in its own way.
  static const RE2 packager{R"(\b(?:pip3?|uv|setup\.py|cargo)\b)"};
  if (!here.git || here.config.build.empty()) return std::nullopt;
  std::filesystem::path name = cmake_folder_named_by(here.config.build);
  if (name.empty() && !RE2::PartialMatch(here.config.build, packager)) name = "build";
  if (name.empty() || !exists(here.root / name / "CMakeCache.txt")) return std::nullopt;
  return here.root / name;
}

cmake_settings cmake_defaults(const working_tree& tree, const std::string& commit) {
  static const RE2 flag{R"(\s-D\s*(\w+)(?::\w+)?=("[^"]*"|'[^']*'|[^\s&;]*))"};
  static const RE2 preset{
      R"re("([A-Z]\w*)"\s*:\s*(?:\{[^}]*"value"\s*:\s*)?("[^"]*"|true|false))re"};
  static const RE2 option{R"re((?i)\boption\s*\(\s*(\w+)\s+"(?:[^"\\]|\\.)*"([^)]*)\))re"};
  static const RE2 cached{R"re(\b(?i:set)\s*\(\s*(\w+)\s+((?:"[^"]*"|[^()"])*?)\s+CACHE\s)re"};
  const project& here = tree.here();
  const std::string build =
      commit.empty() ? here.config.build : readable_config_at(here, commit).build;
  cmake_settings settings;
  add_matches(settings, build, flag, "");
  if (build.find("--preset") != build.npos)
    add_matches(settings, text_of_files(*here.git, commit, {"*CMakePresets.json"}), preset, "");
  const std::string lists = text_of_files(*here.git, commit, {"*CMakeLists.txt", "*.cmake"});
  add_matches(settings, lists, option, "OFF");
  add_matches(settings, lists, cached, "");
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
    const std::string name = entry.first.substr(0, entry.first.rfind(':'));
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

void reset_left_over_settings(const working_tree& tree) {
  const std::vector<std::string> names = left_over_settings(tree);
  if (names.empty()) return;
  const std::filesystem::path folder = *configured_cmake_folder(tree.here());
  print_note(fmt::format("resetting {} in {}, as the project's default has changed",
                         fmt::join(names, ", "), (folder / "CMakeCache.txt").string()));
  std::vector<std::string> words{"cmake", folder};
  for (const std::string& name : names) words.push_back("-U" + name);
  // If the project does not configure like this, the build command mends that or says so.
  run_process({.arguments = std::move(words)});
}

void remember_cmake_defaults(const working_tree& tree) {
  const auto folder = configured_cmake_folder(tree.here());
  if (!folder) return;
  ledger kept;
  kept[defaults_table] = cmake_defaults(tree);
  kept.save(defaults_file(*folder));
}

}  // namespace perfcheck
