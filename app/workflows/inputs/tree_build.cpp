#include "app/workflows/inputs/tree_build.hpp"

#include <fmt/format.h>
#include <re2/re2.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <tuple>

#include "app/project/work_folder.hpp"
#include "app/workflows/inputs/build_systems.hpp"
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
constexpr const char* recipe_key = "recipe";
constexpr const char* settings_key = "settings";  // changes whenever an ignored setting does

using file_dates = std::map<std::filesystem::path, std::filesystem::file_time_type>;

// Make rebuilds what is older than its sources, and nothing else: not for another flag. Deleting
// the outputs would also lose what a build only unpacks once.
file_dates backdate(const path_set& outputs) {
  using namespace std::chrono;
  const auto long_ago = file_clock::from_sys(sys_seconds{sys_days{1980y / January / 2}});
  file_dates dates;
  for (const std::filesystem::path& file : outputs) {
    std::error_code not_ours;
    const auto date = last_write_time(file, not_ours);
    last_write_time(file, long_ago, not_ours);
    if (!not_ours) dates[file] = date;
  }
  if (!dates.empty()) print_note("the last build's outputs may be out of date, and are made again");
  return dates;
}

// As after `mv`, `cp -p` or `rsync -a`.
bool was_given_its_date(const std::filesystem::path& file) {
  struct stat status {};
  return stat(file.c_str(), &status) == 0 &&
         std::tie(status.st_mtim.tv_sec, status.st_mtim.tv_nsec) <
             std::tie(status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

ledger::table tracked_links(const working_tree& tree) {
  ledger::table targets;
  for (const std::filesystem::path& file : tree.tracked()) {
    std::error_code unreachable;
    if (is_symlink(file, unreachable)) targets[file] = weakly_canonical(file, unreachable);
  }
  return targets;
}

// A build that goes by dates takes an older file in a source's place for the one that it has
// compiled. So such a file gets today's date, as a checkout would have given it.
void date_replaced_sources(const working_tree& tree) {
  const auto touch = [](const std::filesystem::path& file) {
    std::error_code not_ours;
    last_write_time(file, std::filesystem::file_time_type::clock::now(), not_ours);
  };
  for (const auto& [path, digest] : tree.builds().at(tree_ledger::sources)) {
    if (was_given_its_date(path) && content_digest(path) != digest) touch(path);
  }
  for (const auto& [link, target] : tracked_links(tree)) {
    const std::string before = tree.builds().value(tree_ledger::links, link);
    if (before.empty() || before == target) continue;
    for (auto file = tree.tracked().lower_bound(target);
         file != tree.tracked().end() && is_within(*file, target); ++file)
      touch(*file);
  }
}

std::string state_of_sources(const working_tree& tree) {
  std::string text = tree.here().git->resolve("HEAD").value_or("");
  for (const auto& [path, digest] : tree.edits()) text += path + digest;
  return hash_text(text);
}

std::string recipe_of(const project& here) {
  return hash_text(here.config.build + build_environment_digest());
}

bool goes_by_dates(const std::filesystem::path& file, const working_tree& tree) {
  std::error_code unreachable;
  return tree.holds(file) && !tree.tracked().contains(file) && is_regular_file(file, unreachable) &&
         !tree.is_cached(file) && !build_folder_of(file) && !is_in_python_environment(file) &&
         (is_compiled(file) || is_script(file));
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
    if (!is_compiled_source(path)) continue;
    std::error_code unreachable;
    const std::filesystem::path file = tree.holds(path) || !exists(path, unreachable)
                                           ? path.lexically_normal()
                                           : weakly_canonical(path, unreachable);
    if (builds.at(tree_ledger::sources).contains(file))
      builds[tree_ledger::sources][file] = content_digest(file);
    if (!uses.wrote(file) && tree.is_untracked_source(file)) builds[tree_ledger::untracked][file];
  }
  for (auto& [path, digest] : builds[tree_ledger::sources]) {
    if (is_build_script(path)) digest = content_digest(path);
  }
  if (has_new_settings) builds[tree_ledger::last][settings_key] = random_id().substr(0, 8);
}

void note_what_was_made(ledger& builds, const working_tree& tree, const file_uses& uses) {
  ledger::table& made = builds[tree_ledger::made];
  std::erase_if(made, [](const auto& each) { return stamp_of(each.first) == "absent"; });
  for (const std::filesystem::path& file : uses.written) {
    if (tree.tracked().contains(file)) builds[tree_ledger::rewritten][file] = edit_digest(file);
    if (stamp_of(file) == "absent" || tree.tracked().contains(file) || tree.is_cached(file) ||
        is_machinery(file) || tree.is_foreign(file))
      continue;
    made[file] = conditions_in(builds);
    builds[tree_ledger::settings].erase(file);
    builds[tree_ledger::untracked].erase(file);
  }
}

// What was there before the build, and looks like its output or its configuration.
bool note_what_was_kept(ledger& builds, const working_tree& tree, const file_uses& uses) {
  bool has_strangers = false;
  ledger::table& kept = builds[tree_ledger::kept];
  std::erase_if(kept, [](const auto& each) { return stamp_of(each.first) == "absent"; });
  for (const path_set* paths : {&uses.sought, &uses.written}) {
    for (const std::filesystem::path& path : *paths) {
      const std::filesystem::path file = path.lexically_normal();
      if (kept.contains(file)) continue;
      std::error_code unreachable;  // and those of CMake's trial projects are gone by now
      const bool is_cache = file.filename() == "CMakeCache.txt" && exists(file, unreachable) &&
                            is_configured_from(file, tree.root());
      const bool is_output =
          !is_cache && !is_code(file) && !builds.at(tree_ledger::made).contains(file) &&
          goes_by_dates(file, tree) &&
          (file.extension() == ".o" || !sources_named_in(file, tree.tracked()).empty());
      if (!is_cache && !is_output) continue;
      kept[file];
      has_strangers |= is_output || !was_first_configured(file.parent_path(), uses);
    }
  }
  return has_strangers;
}

// `was_from_scratch`: it had no output to keep. Returns whether it kept one that no build is known
// to have made.
bool note_build(const project& here, const file_uses& uses, bool has_succeeded,
                bool was_from_scratch) {
  const working_tree tree{here};
  ledger builds = tree.builds();
  if (was_from_scratch || !uses.is_known) builds[tree_ledger::sources].clear();
  note_what_was_read(builds, tree, uses);
  note_what_was_made(builds, tree, uses);
  builds[tree_ledger::links] = tracked_links(tree);
  const bool has_strangers = note_what_was_kept(builds, tree, uses);
  builds[tree_ledger::last][state_key] = has_succeeded ? state_of_sources(tree) : "";
  builds[tree_ledger::last][recipe_key] = recipe_of(here);
  try {
    work_folder(here, "");
    builds.save(tree_ledger_file(here));
  } catch (const std::runtime_error&) {
    return false;  // in a checkout that cannot be written, the checks go by the files' dates
  }
  return has_strangers;
}

// Returns whether it kept outputs of unknown origin.
bool build_once(const project& here, const measure_request& request, const file_dates& backdated) {
  print_note(request.shows_build ? "building: " + here.config.build
                                 : "building (--verbose shows the log)");
  const path_set configured = cmake_folders_of(here);
  file_watch watch;
  const process_result built =
      run_build(here.config.build, here.root, {},
                request.shows_build ? process_output::show : process_output::capture, watch);
  bool has_remade = false;
  for (const auto& [file, date] : built.succeeded() ? backdated : file_dates{}) {
    std::error_code gone;
    if (last_write_time(file, gone) < date) {
      last_write_time(file, date, gone);
    } else {
      has_remade = true;
    }
  }
  const bool has_strangers =
      here.git && note_build(here, watch.uses(), built.succeeded(), has_remade);
  if (here.git) remember_cmake_folders(here, configured, watch.uses());
  if (built.succeeded()) return has_strangers;
  write_all(STDERR_FILENO, built.out + built.err, "to standard error");
  throw user_error(fmt::format("the build command {}, so nothing was measured", built.describe()));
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

void build_project(const project& here, const measure_request& request) {
  if (request.skip_build || here.config.build.empty()) return;
  const working_tree before{here};
  date_replaced_sources(before);
  const bool is_new_recipe = has_recipe_changed(before);
  reset_cmake_folders(before, is_new_recipe);
  const bool has_strangers =
      build_once(here, request, backdate(is_new_recipe ? dated_outputs(before) : path_set{}));

  // Only a build shows where its outputs are, and which sources it looks at.
  const working_tree after{here};
  if (!has_strangers && missed_source(after).empty()) return;
  const bool has_reset = has_strangers && reset_cmake_folders(after, true);
  const file_dates backdated = backdate(dated_outputs(after));
  if (has_reset || !backdated.empty()) build_once(here, request, backdated);
}

bool has_recipe_changed(const working_tree& tree) {
  const auto is_changed_script = [](const auto& source) {
    return is_build_script(source.first) && content_digest(source.first) != source.second;
  };
  const ledger& builds = tree.builds();
  return builds.value(tree_ledger::last, recipe_key) != recipe_of(tree.here()) ||
         have_settings_changed(builds) ||
         std::ranges::any_of(builds.at(tree_ledger::sources), is_changed_script);
}

std::filesystem::path missed_source(const working_tree& tree) {
  for (const auto& [path, digest] : tree.builds().at(tree_ledger::sources)) {
    if (!is_compiled_source(path)) continue;
    if (const std::string now = content_digest(path); !now.empty() && now != digest) return path;
  }
  return {};
}

path_set dated_outputs(const working_tree& tree) {
  path_set outputs;
  for (const char* table : {tree_ledger::made, tree_ledger::kept}) {
    for (const auto& [path, any] : tree.builds().at(table)) {
      if (goes_by_dates(path, tree)) outputs.insert(path);
    }
  }
  return outputs;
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

bool is_built_as_it_is(const working_tree& tree) {
  return !tree.here().config.build.empty() &&
         tree.builds().value(tree_ledger::last, state_key) == state_of_sources(tree);
}

bool was_built_like_today(const working_tree& tree, const std::filesystem::path& output) {
  return tree.builds().value(tree_ledger::made, output) == conditions_in(tree.builds());
}

}  // namespace perfcheck
