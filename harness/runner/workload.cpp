#include "harness/runner/workload.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/hash.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

// A flag that is left out takes its value along, after `=` or as the next word.
std::vector<std::string> arguments_that_count(const benchmark_program& program) {
  std::vector<std::string> left_out = program.not_workload;
  if (!program.reading) {
    left_out.insert(left_out.end(),
                    {"--benchmark_filter", "--benchmark_out", "--benchmark_format",
                     "--benchmark_out_format", "-b", "--benchmark", "-a", "--axis"});
  } else if (program.reading->kind == reading_kind::pytest_benchmark ||
             (program.reading->kind == reading_kind::python &&
              subject_of(program).filename().native().starts_with("pytest"))) {
    left_out.emplace_back("-k");
  }
  std::optional<std::string> script = is_interpreter(program) ? script_of(program) : std::nullopt;
  std::vector<std::string> counted;
  const std::vector<std::string>& words = program.arguments;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == script) {
      script.reset();
    } else if (std::ranges::count(left_out, word->substr(0, word->find('='))) == 0) {
      counted.push_back(*word);
    } else if (word->starts_with('-') && word->find('=') == word->npos && word + 1 != words.end() &&
               !word[1].starts_with('-')) {
      ++word;
    }
  }
  return counted;
}

}  // namespace

workload_parts workload_of(const benchmark_program& program, const std::filesystem::path& root,
                           const std::filesystem::path& users_root) {
  workload_parts parts;
  const auto add = [&](const std::string& name, const std::vector<std::string>& words) {
    const std::string text = fmt::to_string(fmt::join(words, "\n"));
    // Another checkout of the project asks the same.
    if (!text.empty())
      parts[name] = hash_text(replaced(text, users_root.native(), "")).substr(0, 8);
  };
  add("arguments", arguments_that_count(program));
  for (const auto& [name, value] : program.environment) {
    if (std::ranges::count(program.not_workload, name) == 0) add("env " + name, {"=", value});
  }
  add("not_workload", program.not_workload);
  if (!program.reading) return parts;
  const command_reading& reading = *program.reading;
  // A relative folder moves with the checkout, and an absolute one is spelt alike in each.
  const std::filesystem::path folder =
      program.has_absolute_cwd ? program.directory : program.directory.lexically_relative(root);
  if (folder != ".") add("cwd", {folder});
  add("read", {std::string{name_of(reading.kind)}});
  add("pattern", {reading.pattern});
  add("heading", {reading.heading});
  add("case", reading.case_fields);
  add("value", reading.value_fields);
  for (const auto& [field, allowed] : reading.where) add("where " + field, allowed);
  add("rows", {reading.rows});
  add("ranges", reading.trace.ranges);
  add("kernels", reading.trace.kernels);
  return parts;
}

std::string workload_digest(const workload_parts& parts, const std::string& parameters) {
  std::string text = parameters;
  for (const auto& [name, digest] : parts) text += "\n" + name + " " + digest;
  return hash_text(text).substr(0, 12);
}

}  // namespace perfcheck
