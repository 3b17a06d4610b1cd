#pragma once

#include <vector>

#include "baselines/model/case_result.hpp"

namespace perfcheck {

sample_summary summarize(std::vector<double> samples_ns);

double median_of(std::vector<double> values);  // 0 if there are none

round_result make_round(int index, std::vector<float> samples_ns);

// The mean of the rounds' interquartile means; 0 without rounds.
double level_ns(const case_result& result);

// The median of all samples. A round without samples stands in with its own median.
double pooled_median_ns(const std::vector<round_result>& rounds);

}  // namespace perfcheck
