#pragma once

#include <cstdint>
#include <vector>

#include "baselines/model/comparison.hpp"
#include "baselines/model/policy.hpp"
#include "baselines/verdict/gate/paired_rows.hpp"
#include "baselines/verdict/gate/run_sequence.hpp"
#include "baselines/verdict/levels/series_question.hpp"

// The rows of a comparison of stored runs: a verdict for each series of one GPU model.
namespace perfcheck {

// The parts of a sequence: the baseline's runs, any of the commits since, then the candidate's own.
struct sequence_plan {
  baseline_mode mode = baseline_mode::agreed_level;
  std::uint32_t baseline_end = 0;
  std::uint32_t candidate_start = 0;
  bool own_runs_serve = false;  // earlier runs of the candidate's commit are its baseline
  std::vector<acceptance_arrival> arrivals;  // one for each of the policy's acceptances
  std::size_t gpu_models = 1;
};

// The verdicts of one GPU model, from stored runs and pairs. Each case's newest result counts.
judged_rows judge_stored(const run_sequence& sequence, const sequence_plan& plan,
                         const gate_policy& policy);

}  // namespace perfcheck
