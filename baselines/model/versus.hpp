#pragma once

#include <optional>
#include <string>
#include <vector>

#include "baselines/model/comparison.hpp"

namespace perfcheck {

// Two cases whose names agree in what the patterns' stars stand for.
struct versus_row {
  std::string key;  // what they stand for, joined by spaces
  std::string gpu;
  case_result baseline;
  case_result candidate;
  std::optional<double> change;             // none unless both have a level in one unit
  std::optional<change_interval> interval;  // 95%; none from one round
  int pairs = 0;                            // of rounds; 0 if the two were in different runs
};

struct versus_result {
  std::string baseline_pattern;
  std::string candidate_pattern;
  std::vector<run_header> runs;        // those that the rows come from
  std::vector<versus_row> rows;        // by GPU model, then name
  std::vector<std::string> unmatched;  // cases of either pattern that have no counterpart
};

}  // namespace perfcheck
