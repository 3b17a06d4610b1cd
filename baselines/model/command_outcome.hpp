#pragma once

#include <map>
#include <string>
#include <vector>

#include "baselines/model/case_result.hpp"

namespace perfcheck {

// What one key of a command made of a line of its output.
struct line_remark {
  enum class use { value, counter, heading, header, left_out, refused, no_row };

  use what = use::value;
  std::string case_name;  // below the command's name; empty for the command itself
  std::string field;      // the column, key or group
  std::string text;       // what that holds
  std::string unit;       // if the output gives one
};

struct printed_line {
  std::string text;
  std::vector<line_remark> remarks;
};

// What the output says about the several values of one case.
struct value_context {
  std::string clue;             // how their rows differ, and the key that would name that
  bool are_told_apart = false;  // by more than their order and further measurements
  bool differ_at_all = false;   // if only in a fraction
  bool counts_up = false;       // the rows are numbered as steps or repetitions are
  bool is_log = false;          // they are numbered so, or the last one repeats the line before it
  std::vector<float> samples_ns;
};

// What one run of a command gave.
struct command_outcome {
  std::vector<case_result> cases;
  std::string failure;  // why there are no cases
  std::vector<std::string> notes;
  std::map<std::string, value_context> contexts;  // by case
  // Of the output that was read, if any was: those worth showing, by their number from 1.
  std::map<std::size_t, printed_line> lines;
  double seconds = 0;  // that the process took
};

}  // namespace perfcheck
