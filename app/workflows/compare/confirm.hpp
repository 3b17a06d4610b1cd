#pragma once

#include "app/workflows/compare/compare_stored.hpp"
#include "app/workflows/paired/measure_pairs.hpp"

namespace perfcheck {

// Measures, in pairs against the baseline that each verdict used, the cases that are red or look
// slower, and all that were judged across a driver change. Then it judges again, with those pairs.
// Where this node cannot measure, a note of the GPU model says why.
comparison confirm_comparison(const project& here, comparison stored, const compare_request& asked,
                              const paired_request& request);

}  // namespace perfcheck
