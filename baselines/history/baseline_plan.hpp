#pragma once

#include <optional>
#include <string>
#include <unordered_set>

#include "baselines/history/candidate_choice.hpp"
#include "baselines/model/reasons.hpp"
#include "baselines/verdict/levels/series_question.hpp"

namespace perfcheck {

// When earlier runs of the candidate's own commit serve as its baseline.
enum class own_runs_serve { never, if_alone, always };

// Where the baseline comes from, for every GPU model. See docs/reference/formulas.md.
struct baseline_plan {
  baseline_mode mode = baseline_mode::last_level;
  own_runs_serve own_runs = own_runs_serve::never;
  std::string tip;  // the commit at which the baseline's history ends; empty if unknown
  baseline_goal goal = baseline_goal::named_commit;
  commit_chain chain;   // from `tip`; empty where git does not know it
  run_list runs;        // oldest first, without the candidate's
  run_list later_runs;  // of the commits between `tip` and the candidate
  // Measured on the branch, which no longer leads to them.
  std::unordered_set<std::string> lost_commits;
  // `runs` and those that a rewrite dropped from among or after them; empty if it dropped none.
  run_list with_dropped_runs;
  bool is_shallow = false;
  std::optional<obstacle> failure;  // why there can be no baseline at all

  const run_list& all_runs() const { return with_dropped_runs.empty() ? runs : with_dropped_runs; }
};

baseline_plan plan_baseline(const history_source& source, const run_list& ordinary,
                            const candidate_choice& candidate, const std::string& ref);

// The plan that a dirty candidate would have if it were clean. None unless its commit is on `ref`.
std::optional<baseline_plan> plan_as_committed(const history_source& source,
                                               const run_list& ordinary, candidate_choice candidate,
                                               const std::string& ref);

baseline_choice choice_of(const baseline_plan& plan, const run_header& used,
                          const candidate_choice& candidate);

obstacle no_baseline_for(const run_header& candidate, const baseline_plan& plan);

}  // namespace perfcheck
