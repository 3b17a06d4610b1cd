#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>

#include "tests/simulation/life_script.hpp"

namespace perfcheck::simulation {

// Each but the last three counts case-nights.
enum class tally {
  all,
  slow,                // by 10% or more over the agreed level
  slow_but_green,      // its own row let the night pass, whatever the others said
  slow_behind_driver,  // the same, after a faster driver and without pairs
  healthy,
  healthy_but_red,
  healthy_but_blocking,  // exit 3, though no driver has slowed it
  stuck,                 // healthy, and not passing for the tenth night in a row
  accepted,
  accepted_but_not_cleared,
  left_out_but_not_counted,
  nights,  // from `first_counted_night` on
  nights_not_passing,
  nights_red,
};

struct life_result {
  std::array<std::int64_t, 14> counts{};

  std::int64_t& operator[](tally which) { return counts[static_cast<std::size_t>(which)]; }
  std::int64_t operator[](tally which) const { return counts[static_cast<std::size_t>(which)]; }
  life_result& operator+=(const life_result& more);
};

// `story`, if given, gets a line for each case and night.
life_result play(const life_script& life, std::string* story = nullptr);

// Leaves out nights and events for as long as the life still fails.
life_script shrink(life_script life, const std::function<bool(const life_result&)>& fails);

// The shrunk life, and the story of the cases that it is about.
std::string explain_failure(const life_script& life, tally failure);

}  // namespace perfcheck::simulation
