#include "app/workflows/inputs/tree_build.hpp"

#include <fmt/format.h>
#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>

#include "app/project/work_folder.hpp"
#include "app/workflows/inputs/cmake_defaults.hpp"
#include "app/workflows/inputs/file_kinds.hpp"
#include "support/console.hpp"
#include "support/environment.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/secrets.hpp"

namespace perfcheck {
namespace {

// Keys of `tree_ledger::last`.
constexpr const char* state_key = "state";
constexpr const char* settings_key = "settings";  // changes whenever an ignored setting does

std::string state_of_sources(const working_tree& tree) {
  std::string text = tree.here().git->resolve("HEAD").value_or("");
  for (const auto& [path, digest] : tree.edits()) text += path + digest;
  return hash_text(text);
}

bool have_settings_changed(const ledger& builds) {
  return std::ranges::any_of(builds.at(tree_ledger::settings), [](const auto& each) {
    return content_digest(each.first) != each.second;
  });
}

std::string conditions_in(const ledger& builds) {
  static const std::string environment = build_environment_digest().substr(0, 12);
  return environment + builds.value(tree_ledger::last, settings_key);
}

void note_what_was_read(ledger& builds, const working_tree& tree, const file_uses& uses) {
  bool has_new_settings = have_settings_changed(builds);
  std::error_code never_built;
  const auto last_build = last_write_time(tree_ledger_file(tree.here()), never_built);
  for (auto& [path, digest] : builds[tree_ledger::settings]) digest = content_digest(path);
  for (const std::filesystem::path& file : uses.inputs()) {
    if (!tree.holds(file) || is_machinery(file)) continue;
    if (tree.tracked().contains(file)) {
      builds[tree_ledger::sources][file] = content_digest(file);
    } else if (tree.is_untracked_source(file)) {
      builds[tree_ledger::untracked][file];
    } else if (!tree.is_cached(file) && !site_folder_of(file) && !tree.was_built(file) &&
               is_text(file) &&
               builds[tree_ledger::settings].try_emplace(file, content_digest(file)).second) {
      has_new_settings |= !never_built && last_write_time(file) > last_build;
    }
  }
  // A build that has nothing to do only looks at its sources.
  for (const std::filesystem::path& path : uses.sought) {
    const std::filesystem::path file = is_compiled_source(path) ? path.lexically_normal() : "";
    if (!file.empty() && !uses.wrote(file) && tree.is_untracked_source(file))
      builds[tree_ledger::untracked][file];
  }
  if (has_new_settings) builds[tree_ledger::last][settings_key] = random_id().substr(0, 8);
}

void note_what_was_made(ledger& builds, const working_tree& tree, const file_uses& uses) {
  ledger::table& made = builds[tree_ledger::made];
  std::erase_if(made, [](const auto& each) { return stamp_of(each.first) == "absent"; });
  for (const std::filesystem::path& file : uses.written) {
    if (stamp_of(file) == "absent" || tree.tracked().contains(file) || tree.is_cached(file) ||
        is_machinery(file) || tree.is_foreign(file))
      continue;
    made[file] = conditions_in(builds);
    builds[tree_ledger::settings].erase(file);
    builds[tree_ledger::untracked].erase(file);
  }
}

void note_build(const project& here, const file_uses& uses, bool has_succeeded) {
  const working_tree tree{here};
  ledger builds = tree.builds();
  note_what_was_read(builds, tree, uses);
  note_what_was_made(builds, tree, uses);
  if (!uses.is_known) builds[tree_ledger::sources].clear();
  builds[tree_ledger::last][state_key] = has_succeeded ? state_of_sources(tree) : "";
  try {
    work_folder(here, "");
    builds.save(tree_ledger_file(here));
    if (has_succeeded) remember_cmake_defaults(tree);
  } catch (const std::runtime_error&) {
    // In a checkout that cannot be written, the checks go by the files' dates.
  }
}

}  // namespace

process_result run_build(const std::string& command, const std::filesystem::path& folder,
                         std::map<std::string, std::string> environment, process_output output,
                         file_watch& watch) {
  // This lets find_package(perfcheck) find the library that came with this program.
  const std::string prefix =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  environment["perfcheck_DIR"] = environment_variable("perfcheck_DIR").value_or(prefix);
  watch.sees_lookups = true;
  return run_process({.arguments = {"/bin/sh", "-c", "exec 2>&1; " + command},
                      .directory = folder,
                      .environment = std::move(environment),
                      .output = output,
                      .watch = &watch});
}

std::string build_environment_digest() {
  static const RE2 passing{
      R"(_|(?:OLD)?PWD|SHLVL|COLUMNS|LINES|HOSTNAME|DISPLAY|WINDOWID|STY|PS\d|NO_COLOR|TMPDIR|)"
      R"(LS_COLORS|INVOCATION_ID|JOURNAL_STREAM|BUILD_(?:ID|NUMBER|TAG|URL|DISPLAY_NAME)|)"
      R"(CUDA_VISIBLE_DEVICES|PYTEST_CURRENT_TEST|(?:COLOR)?TERM\w*|TMUX\w*|)"
      R"((?:PERFCHECK|SSH|XDG_SESSION|DBUS|VSCODE|GNOME|GIT|GITHUB|RUNNER|ACTIONS|INPUT|CI|GITLAB|)"
      R"(BUILDKITE|SLURMD?|SRUN|PMIX?)_\w*)"};
  std::set<std::string_view> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    const std::string_view name = variable.substr(0, variable.find('='));
    if (!RE2::FullMatch(name, passing) && !names_a_secret(name)) variables.insert(variable);
  }
  return hash_text(fmt::to_string(fmt::join(variables, "\n")));
}

void build_project(const project& here, const measure_request& request) {
  if (request.skip_build || here.config.build.empty()) return;
  if (configured_cmake_folder(here)) reset_left_over_settings(working_tree{here});
  print_note(request.shows_build ? "building: " + here.config.build
                                 : "building (--verbose shows the log)");
  file_watch watch;
  const process_result built =
      run_build(here.config.build, here.root, {},
                request.shows_build ? process_output::show : process_output::capture, watch);
  if (here.git) note_build(here, watch.uses(), built.succeeded());
  if (built.succeeded()) return;
  write_all(STDERR_FILENO, built.out + built.err, "to standard error");
  throw user_error(fmt::format("the build command {}, so nothing was measured", built.describe()));
}

bool is_built_as_it_is(const working_tree& tree) {
  return !tree.here().config.build.empty() &&
         tree.builds().value(tree_ledger::last, state_key) == state_of_sources(tree);
}

bool was_built_like_today(const working_tree& tree, const std::filesystem::path& output) {
  return tree.builds().value(tree_ledger::made, output) == conditions_in(tree.builds());
}

}  // namespace perfcheck
