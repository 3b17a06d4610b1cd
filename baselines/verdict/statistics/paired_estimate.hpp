#pragma once

#include <string>
#include <vector>

#include "baselines/model/case_metric.hpp"
#include "baselines/model/case_result.hpp"
#include "baselines/model/versus.hpp"
#include "baselines/verdict/statistics/evidence.hpp"

namespace perfcheck {

// Yuen's trimmed mean and its standard error. `sampling_error` is the spread that one difference
// has from its samples alone. It keeps a few pairs that agree by luck from passing for precision.
estimate trimmed_mean(std::vector<double> differences, double sampling_error);

// What the rounds of equal index say of one metric.
struct paired_estimate {
  int pairs = 0;
  estimate change;
  double baseline_value = 0;  // the mean over the pairs
  double candidate_value = 0;
};

// It reads the rounds' summaries only, so stored runs give the same answer after `prune`.
paired_estimate weigh_pairs(const case_result& baseline, const case_result& candidate,
                            case_metric metric, const metric_scale& scale);

// Gives the row its change and interval. Two cases of one run shared each round's process and
// moment, so their rounds are taken in pairs, and whatever slowed a whole round drops out.
void weigh_variants(versus_row& row, bool share_a_run);

}  // namespace perfcheck
