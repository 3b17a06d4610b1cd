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

struct printed_header {
  char separator = ',';
  std::size_t width = 0;
  std::vector<std::size_t> columns;  // those of the name, then the value's
};

std::optional<printed_header> header_in(std::string_view line,
                                        const std::vector<std::string>& wanted) {
  for (const char separator : {',', ';', '\t', '|'}) {
    const std::vector<std::string> cells = cells_of(line, separator);
    printed_header header{separator, cells.size()};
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

// An empty row, or the line under a Markdown table's header.
bool is_rule(std::string_view line) { return line.find_first_not_of("-=:|+ ,;\t") == line.npos; }

// The row that starts at `lines[next]`, which a quoted cell may carry over a few lines. Nothing for
// other text.
std::optional<std::vector<std::string>> take_row(const std::vector<std::string_view>& lines,
                                                 std::size_t& next, const printed_header& header) {
  constexpr std::size_t most_lines = 20;
  const std::size_t first = next++;
  for (std::size_t last = first; last < std::min(lines.size(), first + most_lines); ++last) {
    std::string_view text{lines[first].begin(), lines[last].end()};
    std::size_t number = 0;
    csv_row row = take_csv_row(text, number, header.separator);
    if (row.has_open_quote) continue;
    if (row.cells.size() != header.width || !text.empty()) break;
    next = last + 1;
    return std::move(row.cells);
  }
  return std::nullopt;
}

}  // namespace

std::vector<printed_figure> figures_in_csv(std::string_view text, const command_reading& reading,
                                           std::vector<std::string>& notes) {
  std::vector<std::string> wanted = reading.case_fields;
  wanted.push_back(reading.value_field);
  std::optional<printed_header> header;
  std::vector<printed_figure> figures;
  const std::vector<std::string_view> lines = lines_of(text);
  for (std::size_t number = 0; number < lines.size();) {
    const std::optional<printed_header> new_header = header_in(lines[number], wanted);
    if (new_header) header = new_header;
    if (new_header || !header || is_rule(lines[number])) {
      ++number;
      continue;
    }
    const auto row = take_row(lines, number, *header);
    if (!row) {
      // As of a name with a comma that is not in quotes.
      const std::string_view line = lines[number - 1];
      if (notes.empty() && cells_of(line, header->separator).size() > header->width) {
        notes.push_back(
            fmt::format("{} printed lines with more cells than their header, such as `{:.100}`; "
                        "they are not read",
                        reading.name, line));
      }
      continue;
    }
    const std::vector<std::string>& cells = *row;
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
