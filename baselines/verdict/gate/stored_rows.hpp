#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "baselines/model/comparison.hpp"
#include "baselines/model/policy.hpp"
#include "baselines/verdict/gate/paired_rows.hpp"
#include "baselines/verdict/gate/run_sequence.hpp"
#include "baselines/verdict/gate/series_table.hpp"
#include "baselines/verdict/levels/series_fit.hpp"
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

// The series of one GPU model, read for one comparison.
struct planned_series {
  planned_series(const run_sequence& runs, const sequence_plan& parts, const gate_policy& rules)
      : sequence(runs), plan(parts), policy(rules), table(runs, rules) {
    table.read();
    table.set_suite(plan.candidate_start, plan.gpu_models);
  }

  series_finding finding_for(stored_series& series, std::size_t history_size) {
    series_question question = table.question_for(series, plan.arrivals);
    question.history_size = history_size;
    question.mode = plan.mode;
    return judge_candidate(question);
  }

  // As of its last result, and unless that was accepted.
  std::optional<series_finding> open_slowdown(stored_series& series, std::size_t history_size) {
    if (series.runs.size() < 2 || history_size == 0) return std::nullopt;
    series_finding finding = finding_for(series, std::min(history_size, series.runs.size() - 1));
    const bool is_open = finding.assessed.is_slow() || finding.is_unlinked;
    if (!is_open || finding.accepted_by) return std::nullopt;
    return finding;
  }

  void set_baseline(case_verdict& row, const observation& baseline) const {
    const run_header& header = sequence.headers[baseline.run];
    row.baseline_commit = header.commit;
    row.baseline_run = header.id;
    row.reason.baseline_driver = header.driver;
  }

  void set_beginning(case_verdict& row, const series_finding& finding) const {
    if (!finding.open) return;
    const run_header& first_bad = sequence.headers[finding.open->first_bad->run];
    row.began = {sequence.headers[finding.open->last_good->run].commit, first_bad.commit,
                 first_bad.date};
  }

  const run_sequence& sequence;
  const sequence_plan& plan;
  const gate_policy& policy;
  series_table table;
};

// The verdicts of one GPU model, from stored runs and pairs. Each case's newest result counts.
judged_rows judge_stored(const run_sequence& sequence, const sequence_plan& plan,
                         const gate_policy& policy);

}  // namespace perfcheck
