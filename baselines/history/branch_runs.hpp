#pragma once

#include <functional>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "baselines/history/named_commit.hpp"
#include "baselines/model/commit_chain.hpp"
#include "baselines/model/history.hpp"

namespace perfcheck {

using run_list = std::vector<const stored_run*>;

// None if the run can be a baseline.
std::optional<set_aside_reason> set_aside_because(const stored_run& run);

run_list ordinary_runs(const std::vector<stored_run>& runs);  // and not excluded
run_list baseline_worthy(run_list runs);
run_list runs_stored_under(run_list runs, const std::string& branch);
run_list runs_on_gpu(run_list runs, const std::string& gpu);
std::vector<std::string> gpus_of(const run_list& runs);  // sorted, each once

commit_chain chain_from(const repository& git, const std::string& commit);

// Each list keeps its order.
run_list merged_by_date(run_list on_chain, run_list others);

// Whether `ref` is the branch that runs name so, as `origin/main` is `main`.
bool is_branch_of(const std::string& ref, const std::string& stored_name);
// The branch that the runs of `ref` name: its own, or else that of most on its chain. Empty if
// none.
std::string stored_name_of(const std::string& ref, const run_list& runs, const run_list& on_chain);

// The runs of a branch, oldest first: those of its chain and, by their dates, those that were
// measured on it before a merge moved them off the chain. `ancestors` is asked only if need be.
run_list runs_along(const run_list& runs, const commit_chain& chain, const std::string& branch,
                    const std::function<std::unordered_set<std::string>()>& ancestors);
run_list runs_along(const run_list& runs, const commit_chain& chain, const std::string& branch,
                    const repository& git);

// The runs of a git ref or, outside a repository, of a stored branch name, oldest first. Without a
// name: those of the branch that has the most.
run_list runs_of_branch(const history_source& source, const run_list& runs,
                        const std::optional<std::string>& name);

}  // namespace perfcheck
