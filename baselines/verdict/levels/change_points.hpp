#pragma once

#include <optional>
#include <vector>

#include "baselines/verdict/levels/series_question.hpp"

namespace perfcheck {

struct level_step {
  std::uint32_t run = 0;  // the first at the new level
  double difference = 0;
};

struct series_shape {
  std::vector<level_step> steps;           // oldest first
  std::vector<level_step> driver_steps;    // what the times did at a change of driver, beyond those
  std::optional<double> recent_deviation;  // of one run's score
};

// The steps of the fit that lasted and passed the threshold. A spike of one or two runs is not one,
// and neither is what came with another card, driver or method. Driver steps meet the same tests.
series_shape find_shape(const series_question& question);

}  // namespace perfcheck
