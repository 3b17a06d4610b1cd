#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "baselines/formats/printed_rows.hpp"
#include "baselines/model/command_outcome.hpp"
#include "support/error.hpp"

namespace perfcheck {

constexpr std::size_t most_printed_values = 5'000'000;
constexpr std::size_t most_printed_cases = 100'000;

// The one path from the rows of any format to cases. It applies `where`, `value`, `require` and
// `counters`, and leaves in `outcome` what each made of each line.
class printed_cases {
 public:
  // All three must outlive it.
  printed_cases(const std::vector<std::string_view>& lines, const command_reading& reading,
                command_outcome& outcome)
      : lines_(lines), reading_(reading), outcome_(outcome) {}

  void add(const printed_row& row);  // throws past a limit
  bool has_rows() const { return has_rows_; }
  void remark(std::size_t line, line_remark what);
  void note(const std::string& text);  // only the first is kept
  user_error fault_at(std::size_t line, const std::string& cause) const;

  // Gives the outcome one round of each case, by name. A case with a value that is no positive
  // number has failed.
  void finish();

 private:
  struct number_on_line {
    std::string text;
    std::string unit;
    std::size_t line = 0;
  };
  struct gathered_case {
    std::vector<number_on_line> values;
    std::map<std::string, std::vector<number_on_line>> counters;
    std::string refusal;  // by `require`
    row_differences differences;
  };
  class number_reader;

  void add_values(const printed_row& row, const std::string& name, const std::string& value_field);
  void add_counters_and_refusal(const printed_row& row, const std::string& name,
                                gathered_case& gathered);
  case_result case_of(const std::string& name, const gathered_case& gathered,
                      const number_reader& numbers) const;

  const std::vector<std::string_view>& lines_;
  const command_reading& reading_;
  command_outcome& outcome_;
  std::map<std::string, gathered_case> cases_;  // by their names below the command's
  bool has_rows_ = false;
  bool has_named_row_ = false;
  std::optional<std::size_t> nameless_line_;
  char separator_ = ',';
  std::size_t values_ = 0;
  std::size_t remarks_ = 0;
};

}  // namespace perfcheck
