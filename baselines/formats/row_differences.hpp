#pragma once

#include <optional>
#include <string>
#include <vector>

#include "baselines/formats/printed_rows.hpp"
#include "baselines/model/command_outcome.hpp"

namespace perfcheck {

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
