#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "baselines/formats/csv_rows.hpp"
#include "baselines/formats/google_benchmark.hpp"
#include "baselines/formats/google_benchmark_rows.hpp"
#include "baselines/formats/plain_text.hpp"
#include "baselines/record/dates.hpp"
#include "baselines/record/quoting.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

constexpr std::array<std::string_view, 8> fixed_columns{
    "name",      "iterations", "real_time",      "cpu_time",
    "time_unit", "label",      "error_occurred", "error_message"};

// "Real Time" gives "real_time".
std::string column_spelling(std::string title) {
  for (char& c : title) {
    c = c == ' ' ? '_' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  }
  return title;
}

struct csv_header {
  char separator = ',';
  std::size_t width = 0;
  std::map<std::string, std::size_t> fixed;
  std::map<std::string, std::size_t> counters;
};

std::optional<csv_header> header_in(std::string_view line) {
  if (column_spelling(std::string{line}).find("real_time") == std::string::npos) return {};
  for (const char separator : {',', ';', '\t', '|'}) {
    std::string_view rest = line;
    std::size_t unused_line = 0;
    csv_header header{.separator = separator};
    for (const std::string& title : take_csv_row(rest, unused_line, separator).cells) {
      const std::string spelling = column_spelling(title);
      const bool is_fixed = std::count(fixed_columns.begin(), fixed_columns.end(), spelling) > 0 &&
                            header.fixed.emplace(spelling, header.width).second;
      if (!is_fixed && !title.empty()) header.counters.emplace(title, header.width);
      ++header.width;
    }
    if (header.fixed.contains("name") && header.fixed.contains("real_time")) return header;
  }
  return std::nullopt;
}

class csv_results {
 public:
  csv_results(csv_header header, const std::string& source)
      : header_(std::move(header)), numbers_(header_.separator), source_(source) {}

  std::vector<benchmark_row> read(std::string_view text, std::size_t line) {
    std::vector<csv_row> rows;
    while (!text.empty()) {
      csv_row row = take_csv_row(text, line, header_.separator);
      if (filled_width(row) == 0 && !row.has_open_quote) continue;
      check_shape(row, rows.empty() ? 0 : rows.back().cells.size());
      for (const char* column : {"iterations", "real_time", "cpu_time"}) {
        numbers_.learn_from(cell(row, column));
      }
      rows.push_back(std::move(row));
    }
    std::vector<benchmark_row> results;
    for (const csv_row& row : rows) {
      if (auto result = read_row(row)) results.push_back(std::move(*result));
    }
    find_aggregates(results);
    for (const benchmark_row& row : results) {
      if (row.aggregate != "" || row.status != case_status::ok || row.real_ns) continue;
      throw user_error(place_of(source_, row.line) + ": " + unknown_unit_message(""));
    }
    return results;
  }

 private:
  user_error error(const csv_row& row, std::string_view cause) const {
    return user_error{fmt::format("{}: {}", place_of(source_, row.line), cause)};
  }

  static std::size_t filled_width(const csv_row& row) {
    std::size_t width = row.cells.size();
    while (width > 0 && row.cells[width - 1].empty()) --width;
    return width;
  }

  std::string cell(const csv_row& row, const std::string& column) const {
    const auto found = header_.fixed.find(column);
    const bool is_there = found != header_.fixed.end() && found->second < row.cells.size();
    if (!is_there) return "";
    // R writes NA into empty cells.
    return row.cells[found->second] == "NA" && column != "name" ? "" : row.cells[found->second];
  }

  void check_shape(const csv_row& row, std::size_t previous_width) const {
    // The rows of errors stop before the counters.
    const bool is_short =
        row.cells.size() < (previous_width > 0 ? previous_width : header_.width) &&
        cell(row, "error_message").empty();
    if (row.has_open_quote ||
        (!row.has_line_end && is_short && (previous_width > 0 || cell(row, "time_unit").empty()))) {
      throw error(row, "this row is truncated: the benchmark did not finish, or the file was cut");
    }
    // Where there is a unit, it gives away cells that have slipped into empty columns.
    const bool has_unit = header_.fixed.contains("time_unit");
    if ((has_unit ? filled_width(row) : row.cells.size()) > header_.width) {
      throw error(row, fmt::format("this row has {} cells, but the header has {}; does a name or "
                                   "number hold a `{}` without quotes around it?",
                                   row.cells.size(), header_.width, header_.separator));
    }
    if (column_spelling(cell(row, "real_time")) == "real_time") {
      throw error(row, "a second header; give each process's results as a file of their own");
    }
  }

  // None if it is no number.
  std::optional<double> number_in(const csv_row& row, const std::string& column,
                                  const std::string& text) const {
    if (!numbers_.is_ambiguous(text)) return numbers_.read(text);
    throw error(row,
                fmt::format("`{}` is \"{}\", which could hold a decimal mark or a thousands "
                            "separator; save the file with commas between cells and decimal points",
                            column, text));
  }

  std::optional<double> number_in(const csv_row& row, const std::string& column) const {
    return number_in(row, column, cell(row, column));
  }

  double time_in(const csv_row& row, const std::string& column) const {
    if (const auto number = number_in(row, column)) return *number;
    const std::string text = cell(row, column);
    if (text.empty()) {
      throw error(row, fmt::format("this row has no `{}`; if it is the program's own output, {}",
                                   column, benchmark_out_advice));
    }
    throw error(row, fmt::format("`{}` is \"{}\", which is not a number", column, text));
  }

  void read_times(const csv_row& row, benchmark_row& result) const {
    const double real_time = time_in(row, "real_time");
    // Version 1.0 has no such column.
    const std::string unit = header_.fixed.contains("time_unit") ? cell(row, "time_unit") : "ns";
    // A statistic that is a ratio has no unit.
    if (unit.empty()) return;
    const auto scale = nanoseconds_per(unit);
    if (!scale) throw error(row, unknown_unit_message(unit));
    result.real_ns = real_time * *scale;
    if (const auto time = number_in(row, "cpu_time")) result.cpu_ns = *time * *scale;
    for (const auto& [name, column] : header_.counters) {
      if (column >= row.cells.size()) continue;
      if (const auto value = number_in(row, name, row.cells[column]))
        result.counters.emplace(name, *value);
    }
  }

  case_status status_of(const csv_row& row) const {
    const std::string occurred = column_spelling(cell(row, "error_occurred"));
    const bool has_time = !cell(row, "real_time").empty();
    if (occurred.empty()) return case_status::ok;
    const std::optional<double> flag = numbers_.read(occurred);
    if (occurred == "false" || flag == 0) {
      return has_time ? case_status::ok : case_status::skipped;  // an error that did not occur
    }
    if (occurred == "true" || flag == 1) return case_status::failed;
    throw error(row, fmt::format("`error_occurred` is \"{}\", but must be true, false or empty",
                                 cell(row, "error_occurred")));
  }

  std::optional<benchmark_row> read_row(const csv_row& row) const {
    benchmark_row result{.name = cell(row, "name"),
                         .iterations = number_in(row, "iterations").value_or(0),
                         .status = status_of(row),
                         .message = cell(row, "error_message"),
                         .line = row.line};
    if (result.name.empty()) throw error(row, "this row has no `name`");
    if (is_complexity_row(result) && !nanoseconds_per(cell(row, "time_unit"))) return std::nullopt;
    if (result.status == case_status::ok) read_times(row, result);
    return result;
  }

  csv_header header_;
  csv_numbers numbers_;
  const std::string& source_;
};

// The context stands there as a date and as lines of `KEY: VALUE`, each perhaps in a first cell.
void read_line_above_header(std::string_view line, foreign_round& round) {
  if (line.starts_with('"')) line.remove_prefix(1);
  line = line.substr(0, line.find_first_of("\",;\t|"));
  if (!round.date) round.date = parse_timestamp(line);
  if (const std::size_t colon = line.find(": "); colon != std::string_view::npos) {
    set_key_from_context(round, line.substr(0, colon), valid_utf8(trim(line.substr(colon + 1))));
  }
}

}  // namespace

std::optional<foreign_round> read_google_benchmark_csv(std::string_view text,
                                                       const std::string& source) {
  foreign_round round;
  for (std::size_t line = 1; !text.empty(); ++line) {
    const std::string_view above = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(above.size());
    if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
    if (auto header = header_in(above)) {
      add_cases_of_rows(round, csv_results{std::move(*header), source}.read(text, line + 1));
      return round;
    }
    read_line_above_header(above, round);
  }
  return std::nullopt;
}

}  // namespace perfcheck
