#pragma once

#include <string>
#include <vector>

#include "baselines/model/case_result.hpp"

namespace perfcheck {

struct printed_figure {
  std::string case_name;  // below the command's name; empty for the command itself
  std::string value;      // as printed
  std::string unit;       // if the output gives one
  std::size_t line = 0;   // from 1; 0 in JSON
};

// What one run of a command gave.
struct command_outcome {
  std::vector<case_result> cases;
  std::string failure;  // why there are no cases
  std::vector<std::string> notes;
  std::vector<std::string> lines;  // of the output that was read, if any was
  std::vector<printed_figure> figures;
  double seconds = 0;  // that the process took
};

}  // namespace perfcheck
