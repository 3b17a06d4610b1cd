#pragma once

#include "baselines/model/policy.hpp"
#include "baselines/verdict/gate/paired_rows.hpp"
#include "baselines/verdict/gate/planned_series.hpp"
#include "baselines/verdict/gate/run_sequence.hpp"

namespace perfcheck {

// The verdicts of one GPU model, from stored runs and pairs. Each case's newest result counts.
judged_rows judge_stored(const run_sequence& sequence, const sequence_plan& plan,
                         const gate_policy& policy);

}  // namespace perfcheck
