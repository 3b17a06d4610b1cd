#pragma once

#include <vector>

#include "baselines/verdict/levels/series_question.hpp"

namespace perfcheck {

// What the nightly gate would have made of one series. Runs are `observation::run`.
struct series_replay {
  std::vector<std::uint32_t> red_runs;
  // With each regression accepted after its second night, so that it hides no later one.
  std::vector<std::uint32_t> alarms;
  std::vector<std::uint32_t> false_alarms;  // those that were gone by the next run
  // For each run that was not slow, how much more would have made it red. Infinite if nothing
  // would.
  std::vector<double> headrooms;
};

// Judges each of the question's runs with what was known before it.
series_replay replay_series(const series_question& question);

}  // namespace perfcheck
