#pragma once

#include <string>

#include "baselines/model/commit_chain.hpp"
#include "baselines/model/comparison.hpp"

namespace perfcheck {

// What can be done from where the comparison was asked for.
struct step_options {
  bool can_run = false;               // the candidate's benchmarks
  bool can_measure_baseline = false;  // by building it, or from its executables
  std::string candidate_commit;
  const commit_chain* chain = nullptr;  // the candidate's; null if commits cannot be built
};

// Points a row's next step at its case and commits. A step that could not run gives way to the
// nearest one that can.
void aim_step(case_verdict& row, const step_options& options);

}  // namespace perfcheck
