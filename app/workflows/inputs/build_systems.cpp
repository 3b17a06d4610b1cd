#include "app/workflows/inputs/build_systems.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "app/project/cmake_cache.hpp"
#include "app/workflows/inputs/file_kinds.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

constexpr std::chrono::minutes time_to_answer{1};

process_result ask_in(const std::filesystem::path& folder, std::vector<std::string> words) {
  if (!find_on_path(words.front())) return {.code = 127};
  return run_process(
      {.arguments = std::move(words), .directory = folder, .timeout = time_to_answer});
}

// As a shell or Make splits them.
std::vector<std::string> words_in(re2::StringPiece text) {
  static const RE2 word{R"re(((?:\\[^\n]|[^\s\\"']|"[^"]*"|'[^']*')+))re"};
  static const RE2 quoting{R"re(\\(.)|["'])re"};
  std::vector<std::string> words;
  for (std::string each; RE2::FindAndConsume(&text, word, &each);) {
    RE2::GlobalReplace(&each, quoting, R"(\1)");
    words.push_back(each);
  }
  return words;
}

// `ninja -n` will not do: with a glob or a custom target, it always finds work.
std::optional<path_set> prerequisites_from_ninja(const std::filesystem::path& folder,
                                                 const std::filesystem::path& binary) {
  const process_result inputs =
      ask_in(folder, {"ninja", "-t", "inputs", binary.lexically_relative(folder)});
  if (!inputs.succeeded()) return std::nullopt;
  path_set files;
  std::vector<std::string> headers_of{"ninja", "-t", "deps"};
  for (const std::string& name : words_in(inputs.out)) {
    files.insert((folder / name).lexically_normal());
    if (name.ends_with(".o")) headers_of.push_back(name);
  }
  for (const std::string& line : split(ask_in(folder, headers_of).out, '\n')) {
    if (line.starts_with(' ')) files.insert((folder / trim(line)).lexically_normal());
  }
  return files;
}

// CMake's Makefiles always have work to do, so this follows the link commands and the compiler's
// lists of headers.
std::optional<path_set> prerequisites_from_cmake(const std::filesystem::path& folder,
                                                 const std::filesystem::path& binary) {
  const std::filesystem::path targets = folder / "CMakeFiles/TargetDirectories.txt";
  if (!exists(targets)) return std::nullopt;
  std::map<std::filesystem::path, path_set> linked_from;
  for (const std::string& target : split(read_file(targets), '\n')) {
    if (!exists(std::filesystem::path{target} / "link.txt")) continue;
    const std::filesystem::path place = std::filesystem::path{target}.parent_path().parent_path();
    std::vector<std::string> words = words_in(read_file(target + "/link.txt"));
    for (std::size_t i = 0; i < words.size(); ++i) {  // nvcc gets its objects in a file
      const std::filesystem::path list = place / words[i].substr(words[i].starts_with('@') ? 1 : 0);
      if (list.extension() == ".rsp" && exists(list))
        std::ranges::move(words_in(read_file(list)), std::back_inserter(words));
    }
    const auto flag = std::ranges::find_if(
        words, [](const std::string& word) { return word == "-o" || word == "qc"; });
    if (words.end() - flag < 2) continue;
    path_set& parts = linked_from[weakly_canonical(place / flag[1])];
    for (const std::string& word : words) {
      if (!word.starts_with('-')) parts.insert(weakly_canonical(place / word));
    }
  }
  if (!linked_from.contains(binary)) return std::nullopt;
  path_set files;
  for (path_set pending{binary}; !pending.empty();) {
    const std::filesystem::path file = std::move(pending.extract(pending.begin()).value());
    pending.merge(linked_from[file]);
    linked_from.erase(file);
    if (file.extension() != ".o") continue;
    if (!std::filesystem::exists(file.native() + ".d")) return std::nullopt;
    for (const std::string& name : words_in(read_file(file.native() + ".d")))
      files.insert(std::filesystem::path{name}.lexically_normal());
  }
  return files;
}

// Whether the nearest Makefile has a rule for the binary, and nothing to do for it.
bool is_current_for_make(const std::filesystem::path& binary, const working_tree& tree) {
  for (auto folder = binary.parent_path(); tree.holds(folder); folder = folder.parent_path()) {
    if (!tree.tracked().contains(folder / "Makefile")) continue;
    const std::string target = binary.lexically_relative(folder);
    // Without a rule, Make finds any file that exists up to date, even with --always-make.
    const auto answer = [&](const char* flags) {
      return ask_in(folder, {"make", flags, "--", target}).code;
    };
    return answer("-q") == 0 && answer("-qB") == 1;
  }
  return false;
}

}  // namespace

bool is_configured_from(const std::filesystem::path& binary, const std::filesystem::path& root) {
  const auto folder = build_folder_of(binary);
  return folder && exists(*folder / "CMakeCache.txt") &&
         path_below(read_cmake_cache(*folder / "CMakeCache.txt")["CMAKE_HOME_DIRECTORY:INTERNAL"],
                    root);
}

std::optional<path_set> sources_behind(const std::filesystem::path& binary, const path_set& sources,
                                       const working_tree& tree) {
  const auto folder = build_folder_of(binary);
  const std::optional<path_set> needed = !folder ? std::nullopt
                                         : exists(*folder / "build.ninja")
                                             ? prerequisites_from_ninja(*folder, binary)
                                             : prerequisites_from_cmake(*folder, binary);
  if (!needed) return is_current_for_make(binary, tree) ? std::optional{path_set{}} : std::nullopt;
  path_set behind;
  for (const std::filesystem::path& file : *needed) {
    std::error_code gone;
    if (const auto source = weakly_canonical(file, gone); sources.contains(source))
      behind.insert(source);
  }
  return behind;
}

}  // namespace perfcheck
