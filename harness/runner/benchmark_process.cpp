#include "harness/runner/benchmark_process.hpp"

#include <fmt/format.h>

#include "baselines/formats/plain_text.hpp"
#include "baselines/record/quoting.hpp"
#include "support/secrets.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

std::vector<std::string> last_lines_in(std::string_view output, std::size_t count) {
  constexpr std::size_t longest_quote = 300;
  constexpr std::size_t tail_bytes = 1 << 16;
  const std::string text = without_secrets(
      without_terminal_codes(output.substr(output.size() - std::min(output.size(), tail_bytes))));
  std::vector<std::string> lines;
  for (const std::string_view line : lines_of(text)) {
    if (!trim(line).empty()) lines.push_back(valid_utf8(trim(line).substr(0, longest_quote)));
    if (lines.size() > count) lines.erase(lines.begin());
  }
  return lines;
}

}  // namespace

process_request benchmark_command(const benchmark_program& program, const device& target) {
  for (const auto& [name, value] : program.environment) treat_as_secret(name, value);
  std::string_view flag;
  for (const std::string_view word : program.arguments) {
    const std::size_t equals = word.find('=');
    if (equals != word.npos) treat_as_secret(word.substr(0, equals), word.substr(equals + 1));
    const bool is_flag = word.starts_with('-');
    if (!is_flag) treat_as_secret(flag, word);
    flag = is_flag && equals == word.npos ? word : "";
  }
  process_request request{.arguments = program.arguments,
                          .directory = program.directory,
                          .environment = program.environment,
                          .output = process_output::capture_tail,
                          .ends_daemons = true};
  request.arguments.insert(request.arguments.begin(), program.path);
  give_card(request.environment, target);
  return request;
}

std::string describe_ending(const process_result& ended) {
  const std::vector<std::string> lines = last_lines_in(ended.err, 1);
  return ended.describe() + (lines.empty() ? "" : ": " + lines.front());
}

std::string last_lines_of(const process_result& ended) {
  constexpr std::size_t lines_of_each = 4;
  std::vector<std::string> lines = last_lines_in(ended.out, lines_of_each);
  for (std::string& line : last_lines_in(ended.err, lines_of_each))
    lines.push_back(std::move(line));
  return fmt::to_string(fmt::join(lines, " | "));
}

std::string trespass_message(const file_uses& uses) {
  return "it was stopped before it could write " + uses.trespass.string() +
         ", which your own code uses too; have it write inside the repository, by a relative path";
}

std::string timeout_message(double seconds, const std::string& when) {
  return fmt::format("timed out after {:g} s{}{}; --timeout allows longer", seconds,
                     when.empty() ? "" : " ", when);
}

}  // namespace perfcheck
