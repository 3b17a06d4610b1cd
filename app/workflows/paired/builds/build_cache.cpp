#include "app/workflows/paired/builds/build_cache.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <thread>

#include "app/project/work_folder.hpp"
#include "app/workflows/measure/measure_request.hpp"
#include "app/workflows/paired/builds/cmake_settings.hpp"
#include "app/workflows/paired/builds/toolchain.hpp"
#include "baselines/git/worktree.hpp"
#include "support/console.hpp"
#include "support/environment.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

constexpr std::size_t builds_kept = 16;
constexpr const char* last_use_file = "last-use";

// Lock files lie beside an entry, so that they outlive it.
descriptor open_entry_lock(const std::filesystem::path& entry, const char* purpose) {
  const std::string path = entry.string() + purpose;
  descriptor file{open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)};
  if (!file) throw system_failure("cannot create " + path);
  return file;
}

descriptor wait_for_entry_lock(const std::filesystem::path& entry, const char* purpose, int mode) {
  descriptor file = open_entry_lock(entry, purpose);
  while (flock(file.get(), mode | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) throw system_failure("cannot lock " + entry.string());
    throw_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds{100});
  }
  return file;
}

std::string first_error_line(const std::string& log) {
  const std::vector<std::string> lines = split(log, '\n');
  const auto error = std::find_if(lines.begin(), lines.end(), [](const std::string& line) {
    return line.find("error") != std::string::npos || line.find("Error") != std::string::npos;
  });
  if (lines.empty()) return "";
  return fmt::format(": {:.300}", trim(error == lines.end() ? lines.back() : *error));
}

void build_entry(const repository& git, const std::string& commit,
                 const std::filesystem::path& entry, const project_config& config) {
  print_note(fmt::format("building {:.10} in {}", commit, entry.string()));
  remove_worktree(git, entry / "tree");
  try {
    add_worktree(git, commit, entry / "tree");
  } catch (const user_error& cause) {
    throw unbuildable_error(fmt::format("{:.10} cannot be checked out: {}", commit, cause.what()));
  }
  const std::filesystem::path folder = entry / "tree" / git.project_prefix();
  if (!is_directory(folder)) {
    throw unbuildable_error(fmt::format("{:.10} has no folder {}", commit, git.project_prefix()));
  }
  const process_result result = run_build(config, folder, process_output::capture_tail);
  write_file(entry / "build.log", result.out + result.err);
  if (result.succeeded()) return;
  throw unbuildable_error(
      fmt::format("{:.10} does not build in a fresh checkout: the build command {}{} (see {})",
                  commit, result.describe(), first_error_line(result.out + result.err),
                  (entry / "build.log").string()));
}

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

}  // namespace

build_cache::build_cache(const project& here, const std::string& gpu_model) : here_(here) {
  if (!here.git) throw unbuildable_error("building another commit takes a git repository");
  const auto chosen = environment_variable("PERFCHECK_BUILD_CACHE");
  // Each clone has a folder of its own there, as a worktree belongs to one.
  folder_ = chosen
                ? std::filesystem::absolute(*chosen) / hash_text(here.root.string()).substr(0, 12)
                : work_folder(here, "builds");
  create_directories(folder_);
  toolchain_ = hash_text(describe_toolchain() + gpu_model + here.root.string());
}

cached_build build_cache::build(const std::string& commit) const {
  const std::optional<project_config> own = config_of_commit(*here_.git, commit);
  if (!own || own->benchmarks.empty() != here_.config.benchmarks.empty() ||
      (own->build.empty() && !here_.config.build.empty())) {
    return build_with(commit, here_.config);
  }
  try {
    return build_with(commit, *own);
  } catch (const unbuildable_error& failure) {
    if (own->build == here_.config.build) throw;
    print_warning(fmt::format("{}; trying today's build command", failure.what()));
    return build_with(commit, here_.config);
  }
}

cached_build build_cache::build_with(const std::string& commit,
                                     const project_config& config) const {
  project_config complete = config;
  const cmake_configuration configure = configuration_for(config.build, *here_.git);
  if (!configure.command.empty()) {
    complete.build = configure.command + " && " + config.build;
    for (const std::string& name : overridden_defaults(configure, *here_.git, commit)) {
      print_warning(fmt::format(
          "{:.10} defines {} differently, but is built with the value in your CMakeCache.txt, so "
          "that change goes unseen. To see it, start `build` with the command that configures",
          commit, name));
    }
  }
  const std::filesystem::path entry =
      folder_ /
      fmt::format("{:.10}-{:.10}", commit, hash_text(commit + toolchain_ + complete.build));

  cached_build built{entry / "tree", (entry / "tree" / here_.git->project_prefix()).parent_path(),
                     config, wait_for_entry_lock(entry, ".using", LOCK_SH)};
  const descriptor building = wait_for_entry_lock(entry, ".building", LOCK_EX);
  write_file(entry / last_use_file, "");
  if (!exists(entry / "built") || !exists(built.tree)) {
    drop_least_recently_used();
    remove(entry / "built");
    build_entry(*here_.git, commit, entry, complete);
    write_file(entry / "built", "");
  }
  return built;
}

void build_cache::drop_least_recently_used() const {
  std::vector<std::pair<std::filesystem::file_time_type, std::filesystem::path>> entries;
  for (const auto& entry : std::filesystem::directory_iterator{folder_}) {
    std::error_code no_entry;
    const auto used = last_write_time(entry.path() / last_use_file, no_entry);
    if (!no_entry) entries.emplace_back(used, entry.path());
  }
  std::sort(entries.rbegin(), entries.rend());
  for (std::size_t i = builds_kept; i < entries.size(); ++i) {
    const std::filesystem::path& entry = entries[i].second;
    const descriptor users = open_entry_lock(entry, ".using");
    if (flock(users.get(), LOCK_EX | LOCK_NB) != 0) continue;
    remove(entry / "built");
    remove_worktree(*here_.git, entry / "tree");
    remove_all(entry);
  }
}

}  // namespace perfcheck
