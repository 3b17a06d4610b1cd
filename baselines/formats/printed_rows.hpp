#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "baselines/model/command_outcome.hpp"
#include "baselines/model/command_reading.hpp"

// Turns a program's text, CSV or JSON into rows. All else about its numbers is in printed_cases.
namespace perfcheck {

// A column, key or group. A list of values is several fields of one name.
struct printed_field {
  std::string name;
  std::string text;
};

struct printed_row {
  std::size_t line = 0;           // from 1
  std::vector<std::string> name;  // the parts of its cases' names
  std::vector<printed_field> fields;
  std::vector<std::string> units;  // that the output gives: one, or one for each value
  // What else could tell it from another row of its name.
  std::string rest_of_line;
  std::vector<std::string_view> lines_above;  // the last few that were no rows, nearest first
  char separator = ',';                       // of its cells, which hints at the decimal mark
};

class printed_cases;

// Each takes text without terminal codes. It throws, with the line, if it meets a row that it
// cannot read, and with the reason if it finds none.
void read_text_rows(std::string_view text, const command_reading& reading, printed_cases& cases);
void read_csv_rows(std::string_view text, const command_reading& reading, printed_cases& cases);
void read_json_rows(std::string_view text, const command_reading& reading, printed_cases& cases);

// Without its sign and its error, as in +1.5 ± 0.1.
std::string_view bare_number(std::string_view printed);

// A field that is read by itself. None if it is no number.
std::optional<double> number_in(std::string_view field, const command_reading& reading,
                                char separator);

// The fields that `value`, `where`, `require` and `counters` name.
std::vector<std::string> keyed_fields(const command_reading& reading);

// Remembers a line that is no row, for the rows below it.
void pass_line(std::vector<std::string_view>& lines_above, std::string_view line);

// The key of a `text` command that cannot work, and what it must be. Both are empty if all can.
std::pair<std::string, std::string> pattern_fault(const command_reading& reading);

// What, besides their values, tells the rows of one case apart.
class row_differences {
 public:
  void add(const printed_row& row, const command_reading& reading);
  value_context describe(const command_reading& reading) const;

 private:
  using two_texts = std::optional<std::pair<std::string, std::string>>;

  void compare_fields(const printed_row& row);
  std::string clue(const command_reading& reading) const;
  bool counts_up() const;

  std::optional<printed_row> first_;
  std::vector<std::string> fields_;
  std::vector<std::string> fractions_;  // fields too, but most likely further measurements
  two_texts lines_;
  two_texts lines_above_;
  two_texts lines_but_for_fractions_;
  std::string last_line_;
  bool repeats_last_line_ = false;
  std::vector<std::optional<double>> repetitions_;  // of the first three rows
};

}  // namespace perfcheck
