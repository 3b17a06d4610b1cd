#include "baselines/history/branch_runs.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace perfcheck {
namespace {

std::string busiest_branch(const run_list& runs) {
  std::map<std::string, int> counts;
  std::string busiest;
  for (const stored_run* run : runs) {
    if (++counts[run->header.branch] > counts[busiest]) busiest = run->header.branch;
  }
  return busiest;
}

}  // namespace

std::optional<set_aside_reason> set_aside_because(const stored_run& run) {
  using cause = set_aside_reason::cause;
  const run_header& header = run.header;
  if (!run.exclusion.empty()) return set_aside_reason{cause::excluded, run.exclusion};
  if (header.purpose != run_purpose::ordinary)
    return set_aside_reason{cause::other_purpose, std::string{name_of(header.purpose)}};
  if (!header.disturbance.empty()) return set_aside_reason{cause::disturbed, header.disturbance};
  if (header.dirty) return set_aside_reason{cause::dirty};
  return std::nullopt;
}

run_list ordinary_runs(const std::vector<stored_run>& runs) {
  run_list kept;
  for (const stored_run& run : runs) {
    if (run.header.purpose == run_purpose::ordinary && run.exclusion.empty()) kept.push_back(&run);
  }
  return kept;
}

run_list baseline_worthy(run_list runs) {
  std::erase_if(runs, [](const stored_run* run) { return set_aside_because(*run).has_value(); });
  return runs;
}

run_list runs_stored_under(run_list runs, const std::string& branch) {
  std::erase_if(runs, [&](const stored_run* run) { return run->header.branch != branch; });
  return runs;
}

run_list runs_on_gpu(run_list runs, const std::string& gpu) {
  std::erase_if(runs, [&](const stored_run* run) { return run->header.gpu != gpu; });
  return runs;
}

std::vector<std::string> gpus_of(const run_list& runs) {
  std::set<std::string> gpus;
  for (const stored_run* run : runs) gpus.insert(run->header.gpu);
  return {gpus.begin(), gpus.end()};
}

commit_chain chain_from(const repository& git, const std::string& commit) {
  commit_chain chain;
  for (std::string& each : git.first_parents(commit)) chain.emplace(std::move(each), chain.size());
  return chain;
}

run_list merged_by_date(run_list on_chain, run_list others) {
  // From the newest back, so that an old commit that was measured late holds nothing up.
  run_list all;
  while (!on_chain.empty() || !others.empty()) {
    const bool is_other_newer =
        on_chain.empty() ||
        (!others.empty() && others.back()->header.date > on_chain.back()->header.date);
    run_list& newer = is_other_newer ? others : on_chain;
    all.push_back(newer.back());
    newer.pop_back();
  }
  return {all.rbegin(), all.rend()};
}

bool is_branch_of(const std::string& ref, const std::string& stored_name) {
  return ("/" + ref).ends_with("/" + stored_name);
}

std::string stored_name_of(const std::string& ref, const run_list& runs, const run_list& on_chain) {
  const auto named = std::ranges::find_if(
      runs, [&](const stored_run* run) { return is_branch_of(ref, run->header.branch); });
  const std::string name = named != runs.end() ? (*named)->header.branch : busiest_branch(on_chain);
  return name == unspecified_key ? "" : name;
}

run_list runs_along(const run_list& runs, const commit_chain& chain, const std::string& branch,
                    const std::function<std::unordered_set<std::string>()>& ancestors) {
  run_list on_chain;
  run_list merged;
  for (const stored_run* run : runs)
    (chain.contains(run->header.commit) ? on_chain : merged).push_back(run);
  std::ranges::stable_sort(on_chain, std::greater{},
                           [&](const stored_run* run) { return chain.at(run->header.commit); });

  merged = runs_stored_under(std::move(merged), stored_name_of(branch, runs, on_chain));
  if (merged.empty()) return on_chain;
  std::erase_if(merged, [known = ancestors()](const stored_run* run) {
    return !known.contains(run->header.commit);
  });
  return merged_by_date(std::move(on_chain), std::move(merged));
}

run_list runs_along(const run_list& runs, const commit_chain& chain, const std::string& branch,
                    const repository& git) {
  return runs_along(runs, chain, branch, [&] {
    if (chain.empty()) return std::unordered_set<std::string>{};
    const std::vector<std::string> all = git.ancestors(
        std::ranges::min_element(chain, {}, &commit_chain::value_type::second)->first);
    return std::unordered_set<std::string>{all.begin(), all.end()};
  });
}

run_list runs_of_branch(const history_source& source, const run_list& runs,
                        const std::optional<std::string>& name) {
  const std::string branch = name.value_or(busiest_branch(runs));
  run_list stored = runs_stored_under(runs, branch);
  const std::optional<std::string> head = head_commit(source);
  std::optional<std::string> tip = head ? source.git->resolve(branch) : std::nullopt;
  if (!tip && name && stored.empty()) tip = commit_named(source, *name);
  if (!tip && !name) tip = head;
  if (!tip || !head || !source.git->resolve(*tip)) return stored;
  run_list along = runs_along(runs, chain_from(*source.git, *tip), branch, *source.git);
  return along.empty() ? stored : along;
}

}  // namespace perfcheck
