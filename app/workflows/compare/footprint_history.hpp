#pragma once

#include <functional>

#include "baselines/model/history.hpp"

namespace perfcheck {

// Records a counter's value at the next point, unless it is as before.
void add_counter_value(std::vector<counter_step>& steps, std::uint32_t point,
                       std::optional<double> value);

// Adds the footprints' counters, and marks where the footprint changed between two runs that
// `makes_steps`. Both functions take a position in `result_history::runs`.
void add_footprints(case_history& history,
                    const std::function<const case_footprint*(std::uint32_t)>& footprint_in,
                    const std::function<bool(std::uint32_t)>& makes_steps);

}  // namespace perfcheck
