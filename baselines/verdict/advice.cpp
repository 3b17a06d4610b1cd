#include "baselines/verdict/advice.hpp"

#include <fmt/format.h>

#include <cmath>

#include "baselines/record/dates.hpp"
#include "baselines/record/shell_word.hpp"

namespace perfcheck {
namespace {

std::string toml_line(std::string_view key, std::string_view text) {
  std::string quoted;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += byte < 0x20 || byte == 0x7f ? fmt::format("\\u{:04X}", byte) : std::string{c};
  }
  return fmt::format("{} = \"{}\"\n", key, quoted);
}

}  // namespace

std::string accept_command(const case_verdict& slower) {
  const double tenths_of_percent = std::ceil(slower.change.value_or(0) * 1000 - 1e-6);
  std::string flags = fmt::format("--size {:g}% --reason WHY", tenths_of_percent / 10);
  if (slower.metric != time_metric) flags += " --metric " + shell_word(slower.metric);
  const std::string name = shell_word(slower.name);
  return slower.name.starts_with('-') ? fmt::format("perfcheck accept {} -- {}", flags, name)
                                      : fmt::format("perfcheck accept {} {}", name, flags);
}

std::string history_command(const case_verdict& red) {
  return fmt::format("perfcheck history {}{}", red.name.starts_with('-') ? "-- " : "",
                     shell_word(red.name));
}

std::string removal_or_rename_lines(const std::string& name, const std::string& likely_new_name) {
  if (likely_new_name.empty()) return "[[remove]]\n" + toml_line("case", name);
  return "[[rename]]\n" + toml_line("from", name) + toml_line("to", likely_new_name);
}

std::string acceptance_lines(const acceptance& accepted) {
  std::string lines = "[[accept]]\n" + toml_line("case", accepted.pattern);
  if (!accepted.gpu.empty()) lines += toml_line("gpu", accepted.gpu);
  if (accepted.metric != time_metric) lines += toml_line("metric", accepted.metric);
  lines += toml_line("size", fmt::format("{:g}%", accepted.size * 100));
  lines += toml_line("reason", accepted.reason);
  if (accepted.date) lines += "date = " + format_exact_timestamp(*accepted.date) + "\n";
  return lines;
}

}  // namespace perfcheck
