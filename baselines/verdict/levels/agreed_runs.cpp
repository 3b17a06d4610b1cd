#include "baselines/verdict/levels/agreed_runs.hpp"

#include <algorithm>

#include "baselines/record/inputs.hpp"

namespace perfcheck {

const observation* agreed_runs::most_like(const observation& run, const series_question& question,
                                          const paired_observation* pairs) const {
  const auto likeness = [&](const observation* other) {
    return 2 * (other->setup == run.setup) + (other->card == run.card);
  };
  const observation* best = nullptr;
  for (auto each = runs.rbegin(); each != runs.rend(); ++each) {
    const bool is_eligible =
        pairs == nullptr || question.commits[(*each)->run] == pairs->baseline_commit;
    if (!is_eligible && best != nullptr) break;  // a commit's runs lie together
    if (is_eligible && (best == nullptr || likeness(*each) > likeness(best))) best = *each;
  }
  if (best != nullptr) return best;
  const auto passed = std::ranges::find_if(others_that_passed, [&](const observation* each) {
    return each > runs.front() && question.commits[each->run] == pairs->baseline_commit;
  });
  return passed == others_that_passed.end() ? nullptr : *passed;
}

void agreed_runs::prefer_pairs(series_finding& finding, const observation& run,
                               const series_question& question,
                               const std::optional<open_regression>& open,
                               double last_slowdown) const {
  const auto first =
      std::ranges::lower_bound(question.pairs, run.run, {}, &paired_observation::run);
  const auto last = std::ranges::upper_bound(question.pairs, run.run, {}, &paired_observation::run);
  if (first == last) return;
  const evidence stored = finding.found;
  const assessment alone = assess(stored, question.rule);
  for (auto pairs = last; pairs-- != first;) {
    const observation* baseline = most_like(run, question, &*pairs);
    if (baseline == nullptr) continue;
    finding.pairs = &*pairs;
    estimate code = pairs->found.change;
    code.difference -= accepted_since;
    evidence paired = paired_evidence(code, pairs->found.pairs, stored.least_change);
    paired.alarm_tail = alarm_tail_among(pairs->rows);
    const assessment result = assess(paired, question.rule);
    const bool is_suspect = alone.is_slow() || alone.leans_slower || open;
    const double suspected = std::max({alone.difference, last_slowdown, stored.least_change});
    const bool clears =
        result.rules_out && (!is_suspect || code.difference + result.half_interval < suspected);
    if (result.stands == standing::seems_slower ? alone.is_slow()
                                                : result.stands == standing::on_level && !clears)
      continue;

    // What the code does not explain is the machine's only if nothing else has changed.
    estimate total = stored.total;
    total.difference -= baseline->setup != run.setup ? stored.presumed_gain : 0;
    const double rest = total.difference - std::max(code.difference, 0.0);
    const double gone = run.score - question.rule.scale.score_of(pairs->found.candidate_value);
    const bool is_still_slow =
        is_suspect && rest > alone.notice_margin && (!pairs->is_on_runs_card || gone < rest / 2);
    const bool are_alike = question.have_like_workloads(*baseline, run);
    // Across two set-ups no time shows what an upgrade did. Another workload may well use other
    // packages.
    const bool is_untold = !are_alike || (open && open->is_upgrades_doing && alone.is_slow() &&
                                          baseline->setup != run.setup);
    const auto counts = [&](const footprint_cause& each) {
      return are_alike || !came_or_went(each);
    };
    if (((are_alike && is_still_slow) || (is_untold && result.stands != standing::slower)) &&
        std::ranges::any_of(question.changed_dependencies(*baseline, run), counts)) {
      finding.pairs = nullptr;
      finding.is_upgrades_doing = true;
      return;
    }
    if (baseline->setup != run.setup && are_alike && rest > alone.notice_margin) {
      paired.total = total;
      paired.cause = other_cause::proven_driver;
    }
    finding.found = paired;
    return;
  }
}

}  // namespace perfcheck
