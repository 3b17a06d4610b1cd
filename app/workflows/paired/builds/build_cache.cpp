#include "app/workflows/paired/builds/build_cache.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "app/project/work_folder.hpp"
#include "app/workflows/inputs/cmake_defaults.hpp"
#include "app/workflows/inputs/file_kinds.hpp"
#include "app/workflows/inputs/tree_build.hpp"
#include "app/workflows/measure/requested_programs.hpp"
#include "app/workflows/paired/builds/commit_build.hpp"
#include "app/workflows/paired/builds/write_guard.hpp"
#include "baselines/git/worktree.hpp"
#include "support/console.hpp"
#include "support/environment.hpp"
#include "support/file_lock.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

constexpr std::size_t builds_kept = 16;
constexpr const char* last_use_file = "last-use";
constexpr const char* ledger_file = "built";

// Lock files lie beside an entry, so that they outlive it.
constexpr const char* using_suffix = ".using";
constexpr const char* building_suffix = ".building";

std::optional<project_config> config_of_commit(const repository& git, const std::string& commit) {
  const auto text = git.file_at(commit, config_file_name);
  if (!text) return std::nullopt;
  try {
    return parse_config(*text, fmt::format("{} at {:.10}", config_file_name, commit));
  } catch (const user_error& broken) {
    print_warning(fmt::format("{}; using today's", broken.what()));
    return std::nullopt;
  }
}

// Why the working tree's build is not what a fresh one would be; empty if nothing says so.
std::string left_over_in(const working_tree& tree, const cached_build& peer) {
  if (std::ranges::any_of(peer.pythons, &python_environment::is_behind_launcher))
    return "its Python starts through a launcher, which the baseline's does not";
  if (configured_cmake_folder(tree.here())) return "";  // its settings are the peer's too
  const built_place& place = peer.place;
  for (const auto& [path, nothing] : place.record.at(place_ledger::made)) {
    if (!is_within(path, place.checkout)) continue;
    const auto inner = std::filesystem::path{path}.lexically_relative(place.checkout);
    const std::filesystem::path users = tree.root() / inner;
    if (!is_regular_file(users) || tree.tracked().contains(users) || tree.is_cached(users) ||
        is_in_python_environment(users) || build_folder_of(users) ||
        (is_text(users) && !is_code(users) && users.has_extension()))
      continue;
    if (!was_built_like_today(tree, users))
      return inner.string() + " is left from a build with other variables or settings";
  }
  return "";
}

void move_into_checkout(benchmark_program& program, const cached_build& build,
                        const relocation& moved) {
  const auto inner = path_below(program.path, build.place.checkout);
  // An interpreter that has no counterpart serves every commit.
  if (inner && is_interpreter(program) && !exists(program.path))
    program.path = moved.tree().root() / *inner;
  program.path = moved(program.path.native(), !program.reading && !inner);
  if (!program.reading && !is_interpreter(program) &&
      !is_within(program.path, build.place.folder)) {
    throw unbuildable_error(fmt::format(
        "{} is outside the repository, so another commit's build cannot stand in for it; `ab` and "
        "`profile` take the old executable as --baseline-exe",
        program.path.string()));
  }
  program.directory = moved(program.directory.native());
  if (!program.reading &&
      !(is_within(program.directory, build.place.folder) && is_directory(program.directory)))
    program.directory = build.tree;
  for (std::string& word : program.arguments) word = moved(word);
  for (auto& [name, value] : program.environment) value = moved(value);
  program.environment.merge(moved.environment());
  program.forbids_writing = write_guard{build.place, moved.tree(), write_guard::for_program};
}

}  // namespace

build_cache::build_cache(const project& here, const std::string& gpu_model) : here_(here) {
  if (!here.git) throw unbuildable_error("building another commit takes a git repository");
  const auto chosen = environment_variable("PERFCHECK_BUILD_CACHE");
  // Each clone has a folder of its own there, as a worktree belongs to one.
  folder_ = chosen
                ? std::filesystem::absolute(*chosen) / hash_text(here.root.string()).substr(0, 12)
                : work_folder(here, "builds");
  create_directories(folder_);
  folder_ = canonical(folder_);
  // The timing library that a build finds comes with this program.
  conditions_ = hash_text(hash_file("/proc/self/exe") + build_environment_digest() + gpu_model +
                          here.root.string());
}

// pytest and Cargo look for their settings in the folders above, and there would find today's.
std::filesystem::path build_cache::folder_for(const working_tree& tree,
                                              const std::string& commit) const {
  static const RE2 sought_above{
      R"(pyproject\.toml|setup\.cfg|(?:tox|\.?pytest)\.ini|conftest\.py|uv\.toml)"};
  const auto would_be_found = [&](const std::filesystem::path& file) {
    return file.parent_path().filename() == ".cargo" ||
           (is_within(folder_, file.parent_path()) &&
            RE2::FullMatch(file.filename().native(), sought_above) &&
            !here_.git
                 ->run({"cat-file", "-e",
                        commit + ":" + file.lexically_relative(tree.root()).native()})
                 .succeeded());
  };
  const auto home = environment_variable("HOME");
  if (!home || !is_within(folder_, tree.root()) ||
      std::ranges::none_of(tree.changed_since(commit), would_be_found))
    return folder_;
  const std::filesystem::path outside =
      environment_variable("XDG_CACHE_HOME").value_or(*home + "/.cache") + "/perfcheck/" +
      hash_text(here_.root.string()).substr(0, 12);
  create_directories(outside);
  return canonical(outside);
}

std::shared_ptr<const cached_build> build_cache::build(const std::string& commit) {
  std::shared_ptr<const cached_build>& built = built_[commit];
  if (built) return built;
  const working_tree tree{here_};
  const std::optional<project_config> own = config_of_commit(*here_.git, commit);
  if (!own || own->benchmarks.empty() != here_.config.benchmarks.empty()) {
    return built = build_with(tree, commit, here_.config);
  }
  project_config with_todays_build = *own;
  with_todays_build.build = here_.config.build;
  if (own->build.empty()) return built = build_with(tree, commit, with_todays_build);
  try {
    return built = build_with(tree, commit, *own);
  } catch (const unbuildable_error& failure) {
    if (own->build == here_.config.build) throw;
    print_warning(fmt::format("{}; trying today's build command", failure.what()));
    return built = build_with(tree, commit, here_.config);
  }
}

std::shared_ptr<const cached_build> build_cache::build_tree_like(const cached_build& peer) {
  const working_tree tree{here_};
  const std::string why = left_over_in(tree, peer);
  if (why.empty()) return nullptr;
  std::shared_ptr<const cached_build>& built = built_[""];
  if (built) return built;
  print_note("the working tree is built afresh, as " + why);
  path_set edits = tree.changed_since("HEAD");
  for (const std::string& name :
       split(here_.git->output({"ls-files", "-z", "--others", "--exclude-standard"}), '\0')) {
    const std::filesystem::path file = tree.root() / name;
    if (is_regular_file(file) && !tree.was_built(file) && !tree.is_cached(file) &&
        !is_in_python_environment(file) &&
        !peer.place.record.at(place_ledger::made).contains(peer.place.checkout / name))
      edits.insert(file);
  }
  return built = build_with(tree, *here_.git->resolve("HEAD"), here_.config, edits);
}

std::shared_ptr<const cached_build> build_cache::build_with(const working_tree& tree,
                                                            const std::string& commit,
                                                            const project_config& config,
                                                            const path_set& edits) {
  const build_order order{commit, edits, config.build,
                          configuration_for(config.build, tree, edits.empty() ? commit : "")};
  const auto built = std::make_shared<cached_build>();
  built->config = config;
  built->pythons = python_environments_of(tree);
  std::string key = commit + conditions_ + config.build;
  for (const auto& [name, value] : order.cmake.entries) key += name + value;
  for (const python_environment& python : built->pythons) key += describe(python);
  for (const std::filesystem::path& edit : edits) key += edit.native() + content_digest(edit);
  const std::filesystem::path entry =
      folder_for(tree, commit) / fmt::format("{:.10}-{:.10}", commit, hash_text(key));

  built->in_use = shared_locked_file(entry.string() + using_suffix);
  const descriptor building = locked_file(entry.string() + building_suffix, "");
  write_file(entry / last_use_file, "");
  built->place = {entry, entry / "tree", ledger{entry / ledger_file}};
  built->tree = (entry / "tree" / here_.git->project_prefix()).parent_path();
  if (!is_up_to_date(built->place, tree)) {
    drop_least_recently_used(entry.parent_path());
    remove(entry / ledger_file);
    build_in(built->place, order, tree, built->pythons);
  }
  built->place.record.save(entry / ledger_file);
  return built;
}

void build_cache::drop_least_recently_used(const std::filesystem::path& folder) const {
  std::vector<std::pair<std::filesystem::file_time_type, std::filesystem::path>> entries;
  for (const auto& entry : std::filesystem::directory_iterator{folder}) {
    std::error_code no_entry;
    const auto used = last_write_time(entry.path() / last_use_file, no_entry);
    if (!no_entry) entries.emplace_back(used, entry.path());
  }
  std::sort(entries.rbegin(), entries.rend());
  for (std::size_t i = builds_kept; i < entries.size(); ++i) {
    const std::filesystem::path& entry = entries[i].second;
    const descriptor unused = locked_file_if_free(entry.string() + using_suffix);
    if (!unused) continue;
    remove(entry / ledger_file);
    remove_worktree(*here_.git, entry / "tree");
    remove_folder(entry);
  }
}

built_programs programs_of_build(const working_tree& tree, const cached_build& build,
                                 const project_config& config, const measure_request& request) {
  // Names on the command line are those of the user's own tree.
  const std::filesystem::path& users = tree.here().root;
  const relocation moved{tree, build.place, build.pythons};
  const auto absence_of = [&](const std::filesystem::path& path) {
    return unbuildable_error(
        fmt::format("{} does not exist after the build{}", path.string(),
                    build.config.build.empty() ? "; perfcheck.toml has no `build`" : ""));
  };
  built_programs found;
  for (benchmark_program& program : requested_programs(
           request, config, request.executables.empty() ? build.tree : users, users)) {
    move_into_checkout(program, build, moved);
    if (exists(program.path)) {
      found.programs.push_back(std::move(program));
    } else if (program.reading) {
      throw absence_of(program.path);
    } else {
      found.absent.push_back(program.path);
    }
  }
  if (found.programs.empty()) throw absence_of(found.absent.front());
  return found;
}

}  // namespace perfcheck
