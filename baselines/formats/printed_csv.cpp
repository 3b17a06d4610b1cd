#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "baselines/formats/csv_rows.hpp"
#include "baselines/formats/plain_text.hpp"
#include "baselines/formats/printed_cases.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

// Each line by itself, so that a stray quote in a banner cannot swallow the table.
std::vector<std::string> cells_of(std::string_view line, char separator) {
  std::size_t number = 0;
  return take_csv_row(line, number, separator).cells;
}

// An empty row, or the line under a Markdown table's header.
bool is_rule(std::string_view line) { return line.find_first_not_of("-=:|+ ,;\t") == line.npos; }

// What programs print in place of a value.
bool tells_of_a_failure(const std::string& cell) {
  static const RE2 words{
      R"((?i)-*|n/?a|none|null|oom|out.of.memory|err(or)?|fail(ed)?|skip(ped)?|time(d.)?out)"};
  return RE2::FullMatch(cell, words);
}

class table_reader {
 public:
  table_reader(std::string_view text, const command_reading& reading, printed_cases& cases)
      : lines_(lines_of(text)), reading_(reading), cases_(cases), wanted_(keyed_fields(reading)) {
    wanted_.insert(wanted_.begin(), reading.case_fields.begin(), reading.case_fields.end());
  }

  void read() {
    bool has_header = false;
    bool is_in_table = false;
    while (taken_ < lines_.size()) {
      const std::string_view line = lines_[taken_++];
      if (take_header(line)) {
        has_header = is_in_table = true;
      } else if (!is_rule(line)) {
        is_in_table = is_in_table && !starts_other_table(line);
        if (!is_in_table || is_message(line) || !take_row()) pass_line(lines_above_, line);
      }
    }
    if (!has_header) {
      throw user_error(
          fmt::format("no line of the output has the columns `{}`", fmt::join(wanted_, "`, `")));
    }
    if (!cases_.has_rows())
      throw user_error(fmt::format("no row has the {} cells of its header", columns_.size()));
  }

 private:
  bool take_header(std::string_view line) {
    // Most lines are rows, which this spares four splittings.
    const std::string& any = wanted_.back();
    if (line.find(any.substr(0, any.find('"'))) == line.npos) return false;
    for (const char separator : {',', ';', '\t', '|'}) {
      const std::vector<std::string> cells = cells_of(line, separator);
      const auto uses = [&](const std::string& name) { return std::ranges::count(cells, name); };
      // With one column wanted, any separator that the line lacks would fit.
      if (!std::ranges::all_of(wanted_, uses) || (cells.size() == 1 && separator != '|')) continue;
      for (const std::string& name : reading_.case_fields) {
        if (uses(name) > 1) throw cases_.fault_at(taken_, "has two columns named `" + name + "`");
      }
      columns_ = cells;
      separator_ = separator;
      has_tight_commas_ = separator == ',' && line.find(", ") == line.npos;
      cases_.remark(taken_, {line_remark::use::header});
      return true;
    }
    return false;
  }

  bool is_known(const std::string& first_cell) const {
    return !first_cell.empty() && first_cells_.contains(first_cell);
  }

  bool has_a_number(const std::vector<std::string>& cells) const {
    return std::ranges::any_of(
        cells, [&](const auto& cell) { return number_in(cell, reading_, separator_).has_value(); });
  }

  bool looks_like_a_row(const std::vector<std::string>& cells) const {
    const std::size_t value =
        std::ranges::find(columns_, reading_.value_fields.front()) - columns_.begin();
    return is_known(cells.front()) || has_a_number(cells) ||
           (cells.size() == columns_.size() && tells_of_a_failure(cells[value]));
  }

  // Its commas are those of a sentence, or of the time that Python's logging prints.
  bool is_message(std::string_view line) {
    static const RE2 prose{R"(([^,]*(,\s|\d\d:\d\d:\d\d,\d{3}\b[^,]))+[^,]*)", RE2::Latin1};
    if (!has_tight_commas_ || !RE2::FullMatch({line.data(), line.size()}, prose)) return false;
    if (looks_like_a_row(cells_of(line, separator_))) return false;
    cases_.remark(taken_, {line_remark::use::no_row});
    return true;
  }

  // The header of another table stands after a gap, has no numbers, and has rows of its width.
  bool starts_other_table(std::string_view line) {
    const std::vector<std::string> cells = cells_of(line, separator_);
    const std::string_view above = lines_[taken_ - 2];
    const bool follows_gap = cells.size() == columns_.size() ? trim(above).empty()
                                                             : above.find(separator_) == above.npos;
    if (cells.size() == 1 || !follows_gap || looks_like_a_row(cells)) return false;
    std::size_t next = taken_;
    while (next < lines_.size() && is_rule(lines_[next])) ++next;
    if (next == lines_.size() || cells_of(lines_[next], separator_).size() != cells.size())
      return false;
    cases_.remark(taken_, {line_remark::use::no_row});
    return true;
  }

  // A quoted cell may carry a row over a few lines. False for other text.
  bool take_row() {
    constexpr std::size_t most_lines = 20;
    const std::size_t first = taken_ - 1;
    for (std::size_t last = first; last < std::min(lines_.size(), first + most_lines); ++last) {
      std::string_view text{lines_[first].begin(), lines_[last].end()};
      std::size_t number = 0;
      csv_row row = take_csv_row(text, number, separator_);
      if (row.has_open_quote) continue;
      // Some programs end each cell with the separator, in the rows or in the header alone.
      if (row.cells.size() == columns_.size() + 1 && row.cells.back().empty()) row.cells.pop_back();
      if (row.cells.size() + 1 == columns_.size() && columns_.back().empty() && separator_ != '|')
        row.cells.emplace_back();
      if (row.cells.size() != columns_.size() || !text.empty()) break;
      taken_ = last + 1;
      add_row(first + 1, std::move(row.cells));
      return true;
    }
    refuse_damaged_row(lines_[first]);
    return false;
  }

  // What starts like a row or has a number in a cell is no banner or message.
  void refuse_damaged_row(std::string_view line) {
    std::string unquoted{line};
    std::erase(unquoted, '"');
    const std::vector<std::string> cells = cells_of(unquoted, separator_);
    const bool starts_with_a_word = cells.front().find_first_of(" :") == std::string::npos;
    if (!is_known(cells.front()) &&
        (cells.size() == 1 || !(has_a_number(cells) || starts_with_a_word)))
      return cases_.remark(taken_, {line_remark::use::no_row});
    const std::size_t count = cells_of(line, separator_).size();
    throw cases_.fault_at(
        taken_, fmt::format("has {} cells than the {} of its header; {}",
                            count > columns_.size() ? "more" : "fewer", columns_.size(),
                            count > columns_.size()
                                ? fmt::format("a cell with a `{}` in it needs quotes", separator_)
                                : "was it cut short, or is a quote left open?"));
  }

  void add_row(std::size_t number, std::vector<std::string> cells) {
    printed_row row{.line = number, .lines_above = lines_above_, .separator = separator_};
    first_cells_.insert(cells.front());
    for (const std::string& name : reading_.case_fields)
      row.name.push_back(cells[std::ranges::find(columns_, name) - columns_.begin()]);
    for (std::size_t i = 0; i < cells.size(); ++i)
      row.fields.push_back({columns_[i], std::move(cells[i])});
    cases_.add(row);
  }

  const std::vector<std::string_view> lines_;
  const command_reading& reading_;
  printed_cases& cases_;
  std::vector<std::string> wanted_;
  std::size_t taken_ = 0;  // lines, so also the number of the last
  std::vector<std::string> columns_;
  char separator_ = ',';
  bool has_tight_commas_ = false;
  std::set<std::string> first_cells_;
  std::vector<std::string_view> lines_above_;
};

}  // namespace

void read_csv_rows(std::string_view text, const command_reading& reading, printed_cases& cases) {
  table_reader{text, reading, cases}.read();
}

}  // namespace perfcheck
