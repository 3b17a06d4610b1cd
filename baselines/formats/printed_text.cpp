#include <fmt/format.h>
#include <re2/re2.h>

#include "baselines/formats/printed_figures.hpp"
#include "baselines/formats/program_output.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

printed_figure figure_of_match(const RE2& pattern, const std::vector<re2::StringPiece>& groups) {
  printed_figure figure;
  for (const auto& [number, name] : pattern.CapturingGroupNames()) {
    const std::string text{trim({groups[number].data(), groups[number].size()})};
    if (name == "value") {
      figure.value += text;
    } else if (name == "unit") {
      figure.unit += text;
    } else if (!text.empty()) {
      figure.case_name += (figure.case_name.empty() ? "" : "/") + text;
    }
  }
  return figure;
}

}  // namespace

std::string pattern_fault(const std::string& pattern, bool has_unit) {
  const RE2 compiled{pattern, RE2::Quiet};
  if (!compiled.ok()) return "a regular expression in RE2's syntax: " + compiled.error();
  const auto& groups = compiled.NamedCapturingGroups();
  if (!groups.contains("value")) return "a regular expression with a group (?P<value>...)";
  if (!has_unit && !groups.contains("unit"))
    return "given with a `unit`, or have a group (?P<unit>...)";
  return "";
}

std::vector<printed_figure> figures_in_text(std::string_view text, const command_reading& reading) {
  const RE2 pattern{reading.pattern, RE2::Quiet};
  std::vector<re2::StringPiece> groups(pattern.NumberOfCapturingGroups() + 1);
  std::vector<printed_figure> figures;
  std::size_t number = 0;
  for (const std::string_view whole : lines_of(text)) {
    ++number;
    // Tables pad their last column, which nobody sees when writing `$`.
    const re2::StringPiece line{whole.data(), whole.find_last_not_of(" \t") + 1};
    for (std::size_t start = 0;
         start < line.size() && pattern.Match(line, start, line.size(), RE2::UNANCHORED,
                                              groups.data(), static_cast<int>(groups.size()));) {
      add_figure(figures, figure_of_match(pattern, groups));
      figures.back().line = number;
      start = std::max<std::size_t>(start + 1, groups[0].data() + groups[0].size() - line.data());
    }
  }
  if (figures.empty()) throw user_error("no line of the output matches `pattern`");
  return figures;
}

}  // namespace perfcheck
