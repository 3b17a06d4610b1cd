#include <fmt/format.h>

#include <algorithm>

#include "baselines/formats/csv_rows.hpp"
#include "baselines/formats/printed_figures.hpp"
#include "baselines/formats/program_output.hpp"
#include "support/error.hpp"

namespace perfcheck {
namespace {

// Each line by itself, so that a stray quote in a banner cannot swallow the table.
std::vector<std::string> cells_of(std::string_view line, char separator) {
  std::size_t number = 0;
  return take_csv_row(line, number, separator).cells;
}

struct csv_header {
  char separator = ',';
  std::size_t width = 0;
  std::vector<std::size_t> columns;  // those of the name, then the value's
};

std::optional<csv_header> header_in(std::string_view line, const std::vector<std::string>& wanted) {
  for (const char separator : {',', ';', '\t', '|'}) {
    const std::vector<std::string> cells = cells_of(line, separator);
    csv_header header{separator, cells.size()};
    for (const std::string& name : wanted) {
      const auto found = std::ranges::find(cells, name);
      if (found != cells.end()) header.columns.push_back(found - cells.begin());
    }
    // With one column wanted, any separator that the line lacks would fit.
    const bool is_split = cells.size() > 1 || separator == '|';
    if (header.columns.size() == wanted.size() && is_split) return header;
  }
  return std::nullopt;
}

// The line under a Markdown table's header.
bool is_rule(std::string_view line) { return line.find_first_not_of("-=:|+ ") == line.npos; }

}  // namespace

std::vector<printed_figure> figures_in_csv(std::string_view text, const command_reading& reading) {
  std::vector<std::string> wanted = reading.case_fields;
  wanted.push_back(reading.value_field);
  std::optional<csv_header> header;
  std::vector<printed_figure> figures;
  std::size_t number = 0;
  for (const std::string_view line : lines_of(text)) {
    ++number;
    if (auto next = header_in(line, wanted)) {
      header = std::move(next);
      continue;
    }
    if (!header || is_rule(line)) continue;
    const std::vector<std::string> cells = cells_of(line, header->separator);
    if (cells.size() != header->width) continue;  // other text between the rows
    printed_figure& figure = figures.emplace_back(
        printed_figure{.value = cells[header->columns.back()], .line = number});
    for (std::size_t i = 0; i < reading.case_fields.size(); ++i)
      figure.case_name += (i == 0 ? "" : "/") + cells[header->columns[i]];
  }
  if (!header) {
    throw user_error(
        fmt::format("no line of the output has the columns `{}`", fmt::join(wanted, "`, `")));
  }
  if (figures.empty()) {
    throw user_error(fmt::format("no row has the {} cells of its header", header->width));
  }
  return figures;
}

}  // namespace perfcheck
