#pragma once

#include <span>

#include "baselines/verdict/statistics/code_history.hpp"
#include "baselines/verdict/statistics/evidence.hpp"

namespace perfcheck {

// What the jumps between some runs show of their noise. No fit has a part in it, so a wrong level
// cannot make a case look quieter or noisier than it is. Deviations are 0 while unknown.
struct jump_noise {
  std::size_t runs = 0;      // that followed another on their card
  double run_deviation = 0;  // of one of those

  std::size_t cards = 0;       // that followed another card's run as newcomers
  double card_deviation = 0;   // of a run on a new card
  double usual_card_jump = 0;  // the upper median
  double largest_card_jump = 0;
};

// `is_quiet_kind`: a large spike is a step of the code and its revert, unless the code stayed.
jump_noise noise_of_jumps(std::span<const observation> runs, bool is_quiet_kind,
                          const code_history& code);

// Of one run, whatever its card.
double deviation_between(std::span<const observation> runs);
double second_largest_jump(std::span<const observation> runs);

}  // namespace perfcheck
