#include "app/workflows/measure/requested_programs.hpp"

#include <algorithm>

#include "baselines/record/case_name.hpp"
#include "harness/runner/workload.hpp"
#include "support/error.hpp"

namespace perfcheck {
namespace {

std::filesystem::path bundled_suite() {
  auto path = std::filesystem::read_symlink("/proc/self/exe").replace_filename(bundled_suite_name);
  if (exists(path)) return path;
  throw user_error(
      "nothing to measure: name an executable, or give perfcheck.toml `benchmarks` or a "
      "[[command]]");
}

benchmark_program configured_program(const configured_benchmark& entry,
                                     const std::filesystem::path& root) {
  const std::filesystem::path directory =
      entry.directory.empty() ? root : (root / entry.directory).lexically_normal();
  // As a shell there would find it, or else from the root, like every other path of the file.
  benchmark_program program = program_named(entry.path, directory);
  if (!exists(program.path)) program = program_named(entry.path, root);
  program.directory = directory;
  program.has_absolute_cwd = std::filesystem::path{entry.directory}.is_absolute();
  program.prefix = entry.prefix;
  program.arguments = entry.arguments;
  program.environment = entry.environment;
  program.timeout_seconds = entry.timeout_seconds;
  program.reading = entry.reading;
  program.not_workload = entry.not_workload;
  return program;
}

// Named or not, a configured program must give the same cases under the same names.
std::vector<benchmark_program> programs_called(const std::string& name,
                                               const std::vector<benchmark_program>& configured) {
  const benchmark_program named = program_named(name, std::filesystem::current_path());
  std::vector<benchmark_program> programs;
  for (const benchmark_program& entry : configured) {
    const bool is_its_file =
        !is_interpreter(named) && weakly_canonical(entry.path) == weakly_canonical(named.path);
    if (entry.reading ? is_its_file || is_at_or_below(entry.reading->name, name)
                      : is_its_file && programs.empty())
      programs.push_back(entry);
  }
  return programs.empty() ? std::vector{named} : programs;
}

}  // namespace

std::vector<benchmark_program> requested_programs(const measure_request& request,
                                                  const project_config& config,
                                                  const std::filesystem::path& root,
                                                  const std::filesystem::path& users_root) {
  if (request.read && request.executables.empty()) {
    throw user_error(
        "--read needs a program before any `--`, as in `--read trace python3 -- x.py`");
  }
  std::vector<benchmark_program> configured;
  for (const configured_benchmark& entry : config.benchmarks) {
    if (!request.read) configured.push_back(configured_program(entry, root));
  }
  std::vector<benchmark_program> programs;
  for (const std::string& name : request.executables)
    std::ranges::move(programs_called(name, configured), std::back_inserter(programs));
  if (programs.empty()) programs = configured;
  if (programs.empty()) programs = {{bundled_suite(), root}};
  for (benchmark_program& program : programs) {
    program.arguments.insert(program.arguments.end(), request.arguments.begin(),
                             request.arguments.end());
    if (request.read)
      program.reading = {.name = subject_of(program).filename(),
                         .kind = enum_named<reading_kind>(*request.read).value()};
    if (request.timeout) program.timeout_seconds.reset();
    program.workload = workload_of(program, root, users_root.empty() ? root : users_root);
  }
  return programs;
}

project_config asked_as(project_config own, const project_config& question,
                        const std::filesystem::path& root) {
  for (configured_benchmark& entry : own.benchmarks) {
    const auto is_same_program = [&](const configured_benchmark& other) {
      if (entry.reading) return other.reading && other.reading->name == entry.reading->name;
      return !other.reading && other.path.filename() == entry.path.filename() &&
             other.prefix == entry.prefix;
    };
    const auto same = std::ranges::find_if(question.benchmarks, is_same_program);
    if (same == question.benchmarks.end()) continue;
    const benchmark_program program = configured_program(entry, root);
    configured_benchmark asked = *same;
    asked.path = entry.path;
    // Where it is the same number, its unit is how each commit's program prints it.
    if (entry.reading && !entry.reading->unit.empty() &&
        asked.reading->pattern == entry.reading->pattern &&
        asked.reading->value_fields == entry.reading->value_fields)
      asked.reading->unit = entry.reading->unit;
    if (const auto script = is_interpreter(program) ? script_of(program) : std::nullopt) {
      const std::size_t place =
          std::ranges::find(entry.arguments, *script) - entry.arguments.begin();
      if (place < asked.arguments.size() && !asked.arguments[place].starts_with('-') &&
          !exists(program.directory / asked.arguments[place]))
        asked.arguments[place] = *script;
    }
    entry = std::move(asked);
  }
  own.policy.counters = question.policy.counters;  // they decide what NVBench is to measure
  return own;
}

}  // namespace perfcheck
