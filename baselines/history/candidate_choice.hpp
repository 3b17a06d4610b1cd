#pragma once

#include <functional>
#include <string>
#include <vector>

#include "baselines/history/branch_runs.hpp"

namespace perfcheck {

struct candidate_request {
  std::optional<std::string> ref;  // HEAD, with its uncommitted changes, by default
  std::string baseline;
  // Whether the second commit measures what the first did, and differs only in how it is judged.
  std::function<bool(const std::string&, const std::string&)> changes_only_policy;
  std::string typed_arguments;  // as in a run's settings
  // Whether the working tree still has the uncommitted changes that a run measured.
  std::function<bool(const run_details&)> has_edits_of;
};

struct candidate_choice {
  std::string commit;             // empty if nothing is stored outside a repository
  std::string unmeasured_commit;  // what was asked for, if an ancestor's runs serve for it
  std::string branch = unspecified_key;
  bool dirty = false;
  bool passed_over_edits = false;  // its newest run was of changes that are gone
  commit_chain chain;              // empty if git does not know the commit
  run_list runs;  // on every GPU model, oldest first; each case's newest result counts
};

candidate_choice choose_candidate(const history_source& source, const run_list& ordinary,
                                  const candidate_request& request);

}  // namespace perfcheck
