#include "harness/runner/benchmark_program.hpp"

#include <algorithm>
#include <array>

#include "support/process.hpp"

namespace perfcheck {

benchmark_program program_named(const std::string& name, const std::filesystem::path& folder) {
  benchmark_program program{(folder / name).lexically_normal(), folder};
  if (name.find('/') != std::string::npos || is_regular_file(program.path)) return program;
  if (const auto found = find_on_path(name)) {
    program.path = absolute(*found).lexically_normal();
    program.was_on_path = true;
  }
  return program;
}

std::string shown_name(const benchmark_program& program) {
  return program.reading ? program.reading->name : program.path.filename().string();
}

bool is_interpreter(const benchmark_program& program) {
  constexpr std::array<std::string_view, 19> known{
      "python", "pypy",   "pytest",  "pytest-", "torchrun", "uv",   "sh",
      "bash",   "dash",   "zsh",     "julia",   "node",     "perl", "ruby",
      "env",    "mpirun", "mpiexec", "numactl", "taskset"};
  const std::string name = program.path.filename();
  return std::ranges::count(known, name.substr(0, name.find_last_not_of("0123456789.") + 1)) > 0;
}

std::optional<std::string> script_of(const benchmark_program& program) {
  const std::vector<std::string>& words = program.arguments;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "-m" && word + 1 != words.end()) return word[1];
    if (std::error_code no_path; is_regular_file(program.directory / *word, no_path)) return *word;
  }
  return std::nullopt;
}

std::filesystem::path subject_of(const benchmark_program& program) {
  const std::optional<std::string> script =
      is_interpreter(program) ? script_of(program) : std::nullopt;
  return script ? program.directory / *script : program.path;
}

}  // namespace perfcheck
