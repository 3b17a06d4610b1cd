#include "baselines/formats/csv_rows.hpp"

#include <algorithm>

#include "baselines/formats/plain_text.hpp"
#include "baselines/record/valid_utf8.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

// Takes what follows an opening quote, up to and with the closing one.
std::string take_quoted(std::string_view& text, char separator, csv_row& row) {
  std::string cell;
  while (true) {
    const std::size_t quote = text.find('"');
    cell += text.substr(0, quote);
    row.has_open_quote = quote == std::string_view::npos;
    text.remove_prefix(row.has_open_quote ? text.size() : quote + 1);
    const std::size_t next = text.find_first_not_of(' ');
    if (next == std::string_view::npos || text[next] == separator || text[next] == '\r' ||
        text[next] == '\n') {
      return cell;
    }
    // Early versions of Google Benchmark did not double a quote inside a cell.
    cell += '"';
    if (text.starts_with('"')) text.remove_prefix(1);
  }
}

// Some languages put a space or an apostrophe between thousands. Neither is ever a decimal mark.
std::string without_group_spacing(std::string cell) {
  constexpr const char* digits = "0123456789";
  for (const std::string_view mark : {" ", "\u00a0", "\u202f", "'", "\u2019"}) {
    for (std::size_t at = cell.find(mark); at != std::string::npos; at = cell.find(mark, at)) {
      const std::size_t group = at + mark.size();
      const std::size_t end = std::min(cell.find_first_not_of(digits, group), cell.size());
      if (at == 0 || cell.find_first_not_of(digits) != at || end - group != 3) break;
      cell.erase(at, mark.size());
    }
  }
  return cell;
}

// The number if `decimal` is its decimal mark and the other mark stands between thousands.
std::optional<double> number_with_mark(std::string_view typed, char decimal) {
  constexpr std::size_t longest_number = 400;  // the largest double, written out
  if (typed.size() > longest_number) return std::nullopt;
  const std::string unspaced = without_group_spacing(std::string{typed});
  const std::string_view cell = unspaced;
  const char grouping = decimal == '.' ? ',' : '.';
  const std::string_view whole = cell.substr(0, cell.find(decimal));
  const std::size_t first_group = whole.find(grouping);
  if (first_group != std::string_view::npos) {
    if (first_group == 0 || first_group > 3 || whole.front() == '0') return std::nullopt;
    for (std::size_t i = first_group; i <= whole.size(); ++i) {
      const bool ends_group = i == whole.size() || whole[i] == grouping;
      if (ends_group != ((i - first_group) % 4 == 0)) return std::nullopt;
    }
    if (whole.find_first_of("eE") != std::string_view::npos) return std::nullopt;
  }
  std::string plain{whole};
  std::erase(plain, grouping);
  if (whole.size() < cell.size()) plain.append(".").append(cell.substr(whole.size() + 1));
  return parse_number(plain);
}

}  // namespace

csv_row take_csv_row(std::string_view& text, std::size_t& line, char separator) {
  const std::string_view start = text;
  const std::string stops{separator, '\r', '\n'};
  csv_row row{.line = line};
  do {
    if (!row.cells.empty()) text.remove_prefix(1);
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    std::string cell;
    if (text.starts_with('"')) {
      text.remove_prefix(1);
      cell = take_quoted(text, separator, row);
    }
    const std::size_t end = std::min(text.find_first_of(stops), text.size());
    row.cells.push_back(valid_utf8(trim(cell.append(text.substr(0, end)))));
    text.remove_prefix(end);
  } while (text.starts_with(separator));
  line += line_at(start, start.size() - text.size());
  row.has_line_end = !text.empty();
  if (row.has_line_end) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  return row;
}

void csv_numbers::learn_from(std::string_view cell) {
  const bool fits_point = number_with_mark(cell, '.').has_value();
  const bool fits_comma = number_with_mark(cell, ',').has_value();
  saw_decimal_point_ |= fits_point && !fits_comma;
  saw_decimal_comma_ |= fits_comma && !fits_point;
}

std::optional<char> csv_numbers::decimal_mark_of(std::string_view cell) const {
  if (cell.find_first_of(".,") == std::string_view::npos) return '.';
  const bool fits_point = number_with_mark(cell, '.').has_value();
  if (!fits_point || !number_with_mark(cell, ',')) return fits_point ? '.' : ',';
  if (saw_decimal_point_ != saw_decimal_comma_) return saw_decimal_point_ ? '.' : ',';
  if (saw_decimal_point_) return std::nullopt;
  // With nothing else to go by, only the mark that goes with the separator is trusted.
  const char usual = separator_ == ';' ? ',' : '.';
  return cell.find(usual) != std::string_view::npos ? std::optional{usual} : std::nullopt;
}

bool csv_numbers::is_ambiguous(std::string_view cell) const { return !decimal_mark_of(cell); }

std::optional<double> csv_numbers::read(std::string_view cell) const {
  const auto mark = decimal_mark_of(cell);
  return mark ? number_with_mark(cell, *mark) : std::nullopt;
}

}  // namespace perfcheck
