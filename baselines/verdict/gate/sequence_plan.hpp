#pragma once

#include <cstdint>
#include <vector>

#include "baselines/verdict/gate/run_sequence.hpp"
#include "baselines/verdict/levels/series_question.hpp"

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

}  // namespace perfcheck
