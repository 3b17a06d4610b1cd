#pragma once

#include <string>

#include "baselines/model/commit_chain.hpp"
#include "baselines/model/comparison.hpp"
#include "baselines/model/policy.hpp"
#include "baselines/verdict/levels/series_question.hpp"

// A row's verdict, its reason and its next step.
namespace perfcheck {

// The one decision, for stored runs and pairs alike. It gives a row that has its names and values
// the size of its change, its verdict, the reason and the kind of its next step.
void decide(case_verdict& row, const series_finding& finding, const metric_scale& scale,
            const gate_policy& policy);

// Whether `compare --confirm` measures the row: it is red, looks slower or spans a change of
// set-up, or it is inconclusive and the gate is `strict`.
bool needs_pairs(const case_verdict& row, bool strict = false);
// The slowdown, as a fraction, that those pairs must rule out to clear it.
double slowdown_to_rule_out(const case_verdict& row);

// Whether the rounds behind a decided row can add to its reason. Most rows need none loaded.
bool is_worth_diagnosing(const case_verdict& row);

// Adds what the two sides' rounds show: whether the change came with a change in the SM clock, and
// what would make an inconclusive case quieter. The verdict stays.
void diagnose(case_verdict& row, const case_result& baseline, const case_result& candidate);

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
