#include "app/workflows/inputs/stale_code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/workflows/inputs/build_systems.hpp"
#include "app/workflows/inputs/cmake_defaults.hpp"
#include "app/workflows/inputs/file_kinds.hpp"
#include "app/workflows/inputs/tree_build.hpp"
#include "app/workflows/measure/measure_request.hpp"
#include "baselines/verdict/gate/policy_rules.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

constexpr const char* build_advice = "perfcheck.toml's `build` can do that before every run";

bool is_newer(const std::filesystem::path& one, const std::filesystem::path& other) {
  std::error_code absent;
  const auto time = last_write_time(one, absent);
  return !absent && time > last_write_time(other, absent);
}

// For each file, the id under which git has stored that content; empty if it never has.
std::vector<std::string> ids_known_to_git(const repository& git,
                                          const std::vector<std::filesystem::path>& files) {
  std::string paths;
  for (const std::filesystem::path& file : files) paths += file.native() + "\n";
  const process_result ids = git.run({"hash-object", "--no-filters", "--stdin-paths"}, paths);
  // A partial clone would ask its remote for each object that it lacks.
  const process_result answers =
      git.run({"-c", "protocol.allow=never", "cat-file", "--batch-check=%(objectname)"}, ids.out);
  std::vector<std::string> known = split(answers.out, '\n');
  for (std::string& id : known) id = id.ends_with("missing") ? "" : id;
  known.resize(files.size());
  return known;
}

// Where the history last had this content, if a file is tracked there now.
std::optional<std::filesystem::path> tracked_place_of(const std::string& id,
                                                      const working_tree& tree) {
  const process_result log =
      tree.here().git->run({"log", "-1", "--no-show-signature", "--format=", "--name-only", "-z",
                            "--find-object=" + id});
  for (const std::string& name : split(log.out, '\0')) {
    if (tree.tracked().contains(tree.root() / name)) return tree.root() / name;
  }
  return std::nullopt;
}

std::string stale_copy_among(const working_tree& tree, const path_set& files) {
  for (const auto& [copy, original] : copies_among(tree, files)) {
    if ((!is_code(original) && !is_script(original)) ||
        content_digest(copy) == content_digest(original))
      continue;
    return fmt::format(
        "{} is a copy of another version of {}; install the project again, or as an editable "
        "package (`pip install -e .`); {}",
        copy.string(), original.lexically_relative(tree.root()).string(), build_advice);
  }
  return "";
}

path_set sources_changed_after(const working_tree& tree, const std::filesystem::path& binary) {
  path_set newer;
  bool predates_checkout = true;
  for (const std::filesystem::path& file : tree.tracked()) {
    if (!predates_checkout && !is_compiled_source(file)) continue;
    const bool came_later = is_newer(file, binary);
    predates_checkout = predates_checkout && came_later;
    if (came_later && is_compiled_source(file)) newer.insert(file);
  }
  // A fresh clone dates all its files after a binary that a cache brought, changed or not.
  const std::vector<std::string> commits = predates_checkout && !newer.empty()
                                               ? tree.checked_out_at(binary)
                                               : std::vector<std::string>{};
  if (commits.empty()) return newer;
  path_set changed;
  for (const std::string& commit : commits) changed.merge(tree.changed_since(commit));
  std::erase_if(newer, [&](const auto& file) { return !changed.contains(file); });
  return newer;
}

// Whether its place alone says so. Elsewhere, a binary is the project's if it names a source.
bool is_built_from_tree(const working_tree& tree, const std::filesystem::path& file,
                        const benchmark_program& program) {
  if (tree.packages().owner_of(file) != nullptr || is_configured_from(file, tree.root()))
    return true;
  if (is_in_python_environment(file)) return false;
  return tree.holds(file) || (!is_interpreter(program) && !program.was_on_path &&
                              file == weakly_canonical(program.path));
}

std::string stale_binary_of(const working_tree& tree, const used_files& program,
                            const std::vector<std::string>& common) {
  std::vector<std::filesystem::path> binaries;
  for (const std::filesystem::path& file : program.uses.inputs()) {
    if (!tree.tracked().contains(file) && !tree.is_foreign(file) && !tree.is_cached(file) &&
        !is_machinery(file) && !is_common(file, common) && is_compiled(file) &&
        (file.filename() != bundled_suite_name || is_configured_from(file, tree.root())))
      binaries.push_back(file);
  }
  std::ranges::sort(binaries, is_newer);
  bool has_newer = false;
  for (const std::filesystem::path& binary : binaries) {
    const bool is_projects = is_built_from_tree(tree, binary, program.program);
    if (!is_projects && is_in_python_environment(binary)) continue;
    const bool is_newest = is_projects && !std::exchange(has_newer, true);
    path_set sources = sources_changed_after(tree, binary);
    if (sources.empty()) continue;
    if (const auto own = is_projects ? sources_behind(binary, sources, tree) : std::nullopt) {
      sources = *own;
    } else if (!is_newest) {
      // With no build system to ask, the newest binary may be all that the change was for.
      sources = sources_named_in(binary, sources);
    }
    if (sources.empty()) continue;
    return fmt::format(
        "{} is older than {}; build it again, or list it under `common_libraries` if "
        "it is not your code; {}",
        binary.string(), sources.begin()->lexically_relative(tree.root()).string(), build_advice);
  }
  return "";
}

// A build that knew the source would have been made to read it again.
std::string source_that_build_missed(const working_tree& tree) {
  const std::filesystem::path source = missed_source(tree);
  const path_set outputs = source.empty() ? path_set{} : dated_outputs(tree);
  const auto is_older = [&](const auto& output) { return is_newer(source, output); };
  if (outputs.empty() || !std::ranges::all_of(outputs, is_older)) return "";
  return fmt::format(
      "`build` made nothing anew after {} changed; have it depend on that file, or "
      "build from scratch",
      source.lexically_relative(tree.root()).string());
}

}  // namespace

std::map<std::filesystem::path, std::filesystem::path> copies_among(const working_tree& tree,
                                                                    const path_set& files) {
  std::map<std::filesystem::path, std::filesystem::path> copies;
  std::vector<std::filesystem::path> unlike;
  for (const std::filesystem::path& file : tree.here().git ? files : path_set{}) {
    if (tree.tracked().contains(file) || tree.is_foreign(file) || tree.is_cached(file) ||
        is_machinery(file))
      continue;
    const std::filesystem::path nearest = tree.nearest_namesake(file);
    // A script is often installed under another name.
    if (nearest.empty() && !is_script(file)) continue;
    // An installer may rewrite a file, as to put a version in it.
    if (tree.packages().owner_of(file) != nullptr &&
        nearest.native().ends_with(file.native().substr(site_folder_of(file)->native().size()))) {
      if (is_newer(nearest, file) || content_digest(nearest) == content_digest(file))
        copies[file] = nearest;
    } else if (std::error_code gone; file_size(file, gone) > 1) {
      const std::filesystem::path same = tree.twin_of(file);
      if (same.empty()) {
        unlike.push_back(file);
      } else {
        copies[file] = same;
      }
    }
  }
  if (unlike.empty()) return copies;
  const std::vector<std::string> ids = ids_known_to_git(*tree.here().git, unlike);
  for (std::size_t i = 0; i < unlike.size(); ++i) {
    if (ids[i].empty()) continue;
    if (const auto original = tracked_place_of(ids[i], tree)) copies[unlike[i]] = *original;
  }
  return copies;
}

bool is_common(const std::filesystem::path& file, const std::vector<std::string>& patterns) {
  const std::string name = file.filename();
  // The loader asks for libx.so.1, which is a link to libx.so.1.2.3.
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return matches_pattern(pattern, name) || matches_pattern(pattern + ".*", name);
  });
}

std::string why_stale(const working_tree& tree, const std::vector<used_files>& programs,
                      const std::vector<std::string>& common) {
  if (!tree.here().git) return "";
  path_set inputs;
  for (const used_files& each : programs) inputs.merge(each.uses.inputs());
  std::erase_if(inputs, [&](const auto& file) { return is_common(file, common); });
  if (std::string why = stale_copy_among(tree, inputs); !why.empty()) return why;
  for (const std::filesystem::path& file : inputs) {
    if (file.extension() == ".pyc" && file.parent_path().filename() == "__pycache__" &&
        tree.holds(file))
      return fmt::format("{} is older than its source, and Python does not check it; delete it",
                         file.string());
  }
  if (is_built_as_it_is(tree)) return source_that_build_missed(tree);
  if (const std::vector<std::string> names = left_over_settings(tree); !names.empty()) {
    return fmt::format(
        "the CMake folder still has a former default of {}; `perfcheck build` resets it",
        names.front());
  }
  for (const used_files& each : programs) {
    if (std::string why = stale_binary_of(tree, each, common); !why.empty()) return why;
  }
  return "";
}

}  // namespace perfcheck
