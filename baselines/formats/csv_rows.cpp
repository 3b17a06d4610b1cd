#include "baselines/formats/csv_rows.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "baselines/formats/plain_text.hpp"
#include "baselines/record/quoting.hpp"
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

// The cell's value if `decimal` is its decimal mark. Any other mark must stand between thousands.
std::optional<double> number_with_mark(std::string_view typed, char decimal) {
  std::string cell{typed};
  if (decimal == ',')
    std::ranges::transform(cell, cell.begin(), [](char c) {
      return c == ',' ? '.' : c == '.' ? ',' : c;
    });
  static const std::string marks = R"([, '\x{a0}\x{202f}\x{2019}])";
  static const RE2 grouped{R"(-?[1-9]\d{0,2}()" + marks + R"(\d{3})+(\.\d*)?)"};
  static const RE2 mark{marks};
  if (const auto plain = parse_number(cell)) return plain;
  if (RE2::FullMatch(cell, grouped)) RE2::GlobalReplace(&cell, mark, "");
  return parse_number(cell);
}

}  // namespace

std::optional<char> proven_decimal_mark(std::string_view cell) {
  if (cell.find_first_of(".,") == cell.npos) return std::nullopt;
  const bool fits_point = number_with_mark(cell, '.').has_value();
  if (fits_point == number_with_mark(cell, ',').has_value()) return std::nullopt;
  return fits_point ? '.' : ',';
}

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
  if (const auto mark = proven_decimal_mark(cell)) proven_marks_.insert(*mark);
}

std::optional<char> csv_numbers::decimal_mark_of(std::string_view cell) const {
  if (given_mark_) return given_mark_;
  if (const auto mark = proven_decimal_mark(cell)) return mark;
  if (cell.find_first_of(".,") == cell.npos || !number_with_mark(cell, '.')) return '.';
  if (proven_marks_.size() == 1) return *proven_marks_.begin();
  const char usual = separator_ == ';' ? ',' : '.';
  if (proven_marks_.empty() && cell.find(usual) != cell.npos) return usual;
  return std::nullopt;
}

bool csv_numbers::is_ambiguous(std::string_view cell) const { return !decimal_mark_of(cell); }

std::optional<double> csv_numbers::read(std::string_view cell) const {
  const auto mark = decimal_mark_of(cell);
  return mark ? number_with_mark(cell, *mark) : std::nullopt;
}

}  // namespace perfcheck
