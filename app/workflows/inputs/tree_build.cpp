#include "app/workflows/inputs/tree_build.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "app/workflows/inputs/build_ledger.hpp"
#include "app/workflows/inputs/cmake_defaults.hpp"
#include "support/console.hpp"
#include "support/environment.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace perfcheck {
namespace {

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

}  // namespace perfcheck
