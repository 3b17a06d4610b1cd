#pragma once

#include <optional>
#include <string>
#include <vector>

#include "baselines/history/branch_runs.hpp"

namespace perfcheck {

struct candidate_choice {
  std::string commit;             // empty if nothing is stored outside a repository
  std::string unmeasured_commit;  // what was asked for, if an ancestor's runs serve for it
  std::string branch = unspecified_key;
  bool dirty = false;
  bool passed_over_edits = false;  // its newest run was of changes that are gone
  commit_chain chain;              // empty if git does not know the commit
  run_list runs;  // on every GPU model, oldest first; each case's newest result counts
};

// The commit that `ref` names, or HEAD, with all of its runs.
candidate_choice name_candidate(const history_source& source, const run_list& ordinary,
                                const std::optional<std::string>& ref, const std::string& baseline);

// All runs of the nearest ancestor that has a clean one; none if the chain's tip was measured.
run_list runs_of_nearest_ancestor(const commit_chain& chain, const run_list& ordinary);

// A quick run with other arguments must not take the place of the usual one, on any GPU model.
// `typed` is as in a run's settings.
void prefer_typed_arguments(run_list& runs, const database& results, const std::string& typed);

// Keeps either the clean runs or the dirty ones: as the newest is for the working tree, and
// otherwise the clean if there are any.
void keep_clean_or_dirty(candidate_choice& candidate, bool is_working_tree);

}  // namespace perfcheck
