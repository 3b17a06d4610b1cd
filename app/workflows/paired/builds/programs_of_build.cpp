#include "app/workflows/paired/builds/programs_of_build.hpp"

#include <fmt/format.h>

#include "app/workflows/measure/requested_programs.hpp"
#include "app/workflows/paired/builds/python_folders.hpp"
#include "support/console.hpp"
#include "support/environment.hpp"

namespace perfcheck {
namespace {

// Turns paths in the user's repository into those of a checkout.
class checkout_paths {
 public:
  checkout_paths(const project& here, const cached_build& build) : here_(here), build_(build) {}

  void move_into_checkout(benchmark_program& program) const {
    program.path = executable_of(program);
    program.directory = program.reading ? counterpart(program.directory).value_or(program.directory)
                                        : if_there(program.directory).value_or(build_.tree);
    const auto move_word = [&](std::string& word) {
      if (word.starts_with('/')) word = if_there(word).value_or(word);
    };
    for (std::string& word : program.arguments) move_word(word);
    for (auto& [name, value] : program.environment) move_word(value);
    if (!holds_its_own_code(program)) import_from_checkout(program);
  }

 private:
  // Else PYTHONPATH or an editable install would give every commit today's code.
  void import_from_checkout(benchmark_program& program) const {
    std::vector<std::string> folders;
    for (const std::filesystem::path& folder : python_folders_of(program)) {
      if (const auto moved = folder.is_absolute() ? if_there(folder) : std::nullopt)
        folders.push_back(*moved);
    }
    if (folders.empty()) return;
    constexpr const char* variable = "PYTHONPATH";
    std::string& path =
        program.environment.try_emplace(variable, environment_variable(variable).value_or(""))
            .first->second;
    if (!path.empty()) folders.push_back(path);
    path = fmt::to_string(fmt::join(folders, ":"));
  }

  std::optional<std::filesystem::path> counterpart(const std::filesystem::path& path) const {
    if (path_below(path, build_.checkout)) return path;
    const auto inner = path_below(path, here_.git->root());
    return inner ? std::optional{build_.checkout / *inner} : std::nullopt;
  }

  std::optional<std::filesystem::path> if_there(const std::filesystem::path& path) const {
    const auto moved = counterpart(path);
    std::error_code no_path;
    return moved && exists(*moved, no_path) ? moved : std::nullopt;
  }

  std::filesystem::path executable_of(const benchmark_program& program) const {
    // Even a virtual environment inside the repository is in no checkout.
    if (is_interpreter(program)) return if_there(program.path).value_or(program.path);
    if (const auto moved = counterpart(program.path)) return *moved;
    if (program.reading && (program.was_on_path || script_of(program))) {
      print_warning(
          fmt::format("both sides start {}; only what it takes from their folders differs",
                      program.path.string()));
      return program.path;
    }
    throw unbuildable_error(fmt::format(
        "{} is outside the repository, so another commit's build cannot stand in for it; `ab` and "
        "`profile` take the old executable as --baseline-exe",
        program.path.string()));
  }

  const project& here_;
  const cached_build& build_;
};

}  // namespace

std::optional<std::filesystem::path> path_below(const std::filesystem::path& path,
                                                const std::filesystem::path& folder) {
  std::error_code no_path;
  for (const auto& spelling : {path.lexically_normal(), weakly_canonical(path, no_path)}) {
    const std::filesystem::path inner = spelling.lexically_relative(folder);
    if (!inner.empty() && *inner.begin() != "..") return inner;
  }
  return std::nullopt;
}

std::vector<benchmark_program> programs_of_build(const project& here, const cached_build& build,
                                                 const measure_request& request) {
  // Names on the command line are those of the user's own tree.
  std::vector<benchmark_program> programs = requested_programs(
      request, build.config, request.executables.empty() ? build.tree : here.root);
  for (benchmark_program& program : programs)
    checkout_paths{here, build}.move_into_checkout(program);
  const auto absence_of = [&](const benchmark_program& program) {
    return unbuildable_error(
        fmt::format("{} does not exist after the build{}", program.path.string(),
                    build.config.build.empty() ? "; perfcheck.toml has no `build`" : ""));
  };
  const benchmark_program first = programs.front();
  std::erase_if(programs, [&](const benchmark_program& each) {
    // A command that git does not track would be new in every comparison, and never judged.
    if (each.reading && !exists(each.path)) throw absence_of(each);
    return !exists(each.path);
  });
  if (programs.empty()) throw absence_of(first);
  return programs;
}

}  // namespace perfcheck
