#pragma once

#include <string>
#include <vector>

#include "baselines/model/comparison.hpp"

namespace perfcheck {

struct worded_obstacle {
  std::string code;
  std::string message;
  std::string next_step;
};

worded_obstacle in_words(const comparison& result, const obstacle& hindrance);

// All of them, those of one GPU model with its name in the message if there are several.
std::vector<worded_obstacle> obstacles_of(const comparison& result);

// Empty without a baseline.
std::string baseline_choice_text(const comparison& result, const platform_comparison& platform);

}  // namespace perfcheck
