#pragma once

#include "app/workflows/paired/measure_pairs.hpp"
#include "baselines/model/comparison.hpp"

namespace perfcheck {

// Measures, in pairs against the baseline that each verdict used, the cases that are red or look
// slower, and all that were judged across a driver change. Where this node cannot, the stored
// verdicts stand and a note of their GPU model says why.
comparison confirm_comparison(const project& here, comparison stored, const gate_policy& policy,
                              const paired_request& request);

}  // namespace perfcheck
