#include "app/workflows/paired/builds/cmake_settings.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <map>
#include <set>

#include "app/project/cmake_cache.hpp"
#include "app/workflows/paired/builds/build_cache.hpp"
#include "baselines/record/shell_word.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

// What may stand around a path in a list or among compiler flags.
constexpr std::string_view path_delimiters = "; :,=\"'";

// The folder of `cmake --build DIR`, `make -C DIR` or `ninja -C DIR`.
std::string folder_built_by(const std::string& build_command) {
  const std::vector<std::string> words = split(trim(build_command), ' ');
  if (words.size() < 3) return "";
  const std::string start = words[0] + " " + words[1];
  const bool known = start == "cmake --build" || start == "make -C" || start == "ninja -C";
  return known && std::filesystem::path{words[2]}.is_relative() ? words[2] : "";
}

// With /src as the folder, -I/src/a holds it, and /usr/src and /src2 do not.
bool holds_folder_at(std::string_view value, std::size_t at, const std::string& folder) {
  if (folder.empty() || !value.substr(at).starts_with(folder)) return false;
  const std::string_view before = value.substr(0, at);
  const std::string_view after = value.substr(at + folder.size());
  return before.substr(before.find_last_of(path_delimiters) + 1).find('/') == std::string::npos &&
         (after.empty() || after[0] == '/' || after.find_first_of(path_delimiters) == 0);
}

// Turns paths of the user's tree into those of the current folder. One that stayed would have the
// old commit built from today's sources, or over today's binaries.
class path_mover {
 public:
  path_mover(const repository& git, std::string folder, std::string users_build_folder,
             const std::filesystem::path& source_folder)
      : git_(git), folder_(std::move(folder)), users_build_folder_(std::move(users_build_folder)) {
    roots_.insert(git.root());
    // CMake keeps the symbolic links through which the user's shell came to the tree.
    for (auto each = source_folder; each.has_relative_path(); each = each.parent_path()) {
      if (std::error_code gone; equivalent(each, git.root(), gone)) roots_.insert(each);
    }
  }

  // As a shell word. What git does not track, such as an unpacked SDK, is not in a checkout and
  // stays where it is, unless `untracked_too`.
  std::string moved(std::string_view value, bool untracked_too) const {
    for (std::size_t at = 0; at < value.size(); ++at) {
      const auto replaced = [&](const std::string& old, const std::string& word) {
        return shell_word(value.substr(0, at)) + word +
               moved(value.substr(at + old.size()), untracked_too);
      };
      if (holds_folder_at(value, at, users_build_folder_)) {
        return replaced(users_build_folder_, "\"$PWD\"/" + shell_word(folder_));
      }
      for (const std::string& root : roots_) {
        if (holds_folder_at(value, at, root) &&
            (untracked_too || starts_with_tracked_path(value.substr(at + root.size())))) {
          return replaced(root, checkout_root());
        }
      }
    }
    return shell_word(value);
  }

 private:
  std::string checkout_root() const {
    std::string word = "\"$PWD\"";
    for (const char c : git_.project_prefix()) word += c == '/' ? "/.." : "";
    return word;
  }

  // A space may belong to the path or end it.
  bool starts_with_tracked_path(std::string_view text) const {
    const auto is_tracked = [&](std::size_t end) {
      const std::string path = fmt::format(":(literal).{}", text.substr(0, end));
      return !git_.run({"ls-files", "--recurse-submodules", "--", path}).out.empty();
    };
    return is_tracked(text.find(';')) || is_tracked(text.find_first_of(path_delimiters));
  }

  const repository& git_;
  std::string folder_;
  std::string users_build_folder_;
  std::set<std::string> roots_;
};

}  // namespace

cmake_configuration configuration_for(const std::string& build_command, const repository& git) {
  const std::string folder = folder_built_by(build_command);
  const std::filesystem::path file = git.root() / git.project_prefix() / folder / "CMakeCache.txt";
  if (folder.empty() || !exists(file)) return {};

  std::map<std::string, std::string> cache = read_cmake_cache(file);
  const std::string source = cache["CMAKE_HOME_DIRECTORY:INTERNAL"];
  const path_mover paths{git, folder, cache["CMAKE_CACHEFILE_DIR:INTERNAL"], source};
  if (paths.moved(source, true) == shell_word(source)) {
    throw unbuildable_error(fmt::format(
        "{} is for the sources in '{}', outside this repository; configure that folder afresh, or "
        "start `build` in perfcheck.toml with the command that configures it",
        file.string(), source));
  }

  std::string command =
      fmt::format("cmake -S {} -B {} -G {}", paths.moved(source, true), shell_word(folder),
                  shell_word(cache["CMAKE_GENERATOR:INTERNAL"]));
  std::set<std::string> settings;
  for (const auto& [key, value] : cache) {
    if (key.ends_with(":INTERNAL") || key.ends_with(":STATIC")) continue;
    const bool is_output =
        key.starts_with("CMAKE_INSTALL_") || key.find("_OUTPUT_") != std::string::npos;
    command += " -D" + shell_word(key) + "=" + paths.moved(value, is_output);
    settings.insert(key.substr(0, key.rfind(':')));
  }
  return {command, settings};
}

std::set<std::string> overridden_defaults(const cmake_configuration& configuration,
                                          const repository& git, const std::string& commit) {
  static const RE2 definition{R"((?i)-\s*(?:option\s*\(\s*(\w+)|set\s*\(\s*(\w+)\s.*\bCACHE\b))"};
  std::set<std::string> names;
  const process_result changes = git.run({"diff", "--no-ext-diff", "--no-color", "--unified=0",
                                          commit, "--", "*CMakeLists.txt", "*.cmake"});
  for (const std::string& line : split(changes.out, '\n')) {
    std::string option;
    std::string variable;
    re2::StringPiece rest{line};
    if (RE2::Consume(&rest, definition, &option, &variable) &&
        configuration.settings.contains(option + variable))
      names.insert(option + variable);
  }
  return names;
}

}  // namespace perfcheck
