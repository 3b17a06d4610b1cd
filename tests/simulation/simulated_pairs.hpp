#pragma once

#include <functional>

#include "baselines/record/summaries.hpp"
#include "baselines/verdict/gate/paired_rows.hpp"

namespace perfcheck {

struct simulated_ab : paired_runs {
  std::vector<case_verdict> verdicts;
  double seconds = 0;

  int count(verdict_kind kind) const {
    int total = 0;
    for (const case_verdict& each : verdicts) total += each.verdict == kind ? 1 : 0;
    return total;
  }
};

// Gives a case's next round on the baseline's side (false) or the candidate's.
using round_source =
    std::function<sample_summary(const std::string& name, int pair, bool candidate)>;

// Follows `ab`'s schedule, with processes that cost what they do on an H100.
inline simulated_ab simulate_ab(std::set<std::string> names, const round_source& next_round,
                                const gate_policy& policy = {}, const pairing_limits& limits = {},
                                const std::map<std::string, double>& suspected = {}) {
  simulated_ab ab;
  for (paired_schedule schedule{limits}; !names.empty();) {
    for (const std::string& name : names) {
      for (run_record* side : {&ab.baseline, &ab.candidate}) {
        const sample_summary round = next_round(name, schedule.pairs(), side == &ab.candidate);
        merge_round(side->cases, {.name = name, .rounds = {{.summary = round}}}, schedule.pairs());
      }
    }
    const double seconds = 2 * (0.4 + 0.02 * static_cast<double>(names.size()));
    ab.seconds += seconds;
    schedule.count_pair(seconds, names.size());
    if (schedule.is_look()) {
      names = schedule.worth_more_pairs(names, undecided_cases(ab, policy, suspected));
    }
  }
  ab.verdicts = judge_paired(ab, policy).rows;
  return ab;
}

}  // namespace perfcheck
