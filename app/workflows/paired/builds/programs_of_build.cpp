#include "app/workflows/paired/builds/programs_of_build.hpp"

#include <fmt/format.h>

#include "app/workflows/inputs/file_kinds.hpp"
#include "app/workflows/measure/requested_programs.hpp"
#include "app/workflows/paired/builds/write_guard.hpp"

namespace perfcheck {
namespace {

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
