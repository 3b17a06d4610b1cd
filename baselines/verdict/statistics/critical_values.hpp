#pragma once

#include <cstddef>

namespace perfcheck {

// How many standard errors leave out this tail of Student's t. The freedom is rounded down.
double t_critical(double tail, double degrees_of_freedom);
double normal_quantile(double probability);

// One row's share of its suite's false alarms, and one look's share of a paired row's.
double alarm_tail_among(std::size_t rows);
double tail_of_one_look(double alarm_tail);

}  // namespace perfcheck
