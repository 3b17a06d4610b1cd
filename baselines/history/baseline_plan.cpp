#include "baselines/history/baseline_plan.hpp"

#include <algorithm>

#include "baselines/git/repository.hpp"

namespace perfcheck {
namespace {

obstacle shallow_clone(obstacle_kind hidden) { return {hidden, {step_kind::deepen_clone}}; }

// Where a commit that has since been merged left the branch.
std::string fork_point(const repository& git, const std::string& commit,
                       const commit_chain& branch) {
  for (const std::string& each : git.first_parents(commit)) {
    if (branch.contains(each)) return each;
  }
  return "";
}

void plan_from_branch(baseline_plan& plan, const repository& git, const std::string& branch_tip,
                      const candidate_choice& candidate) {
  plan.goal = baseline_goal::merge_base;
  plan.tip = git.merge_base(candidate.commit, branch_tip).value_or("");
  if (plan.tip == candidate.commit && !candidate.dirty) {
    const commit_chain branch =
        plan.tip == branch_tip ? commit_chain{} : chain_from(git, branch_tip);
    if (plan.tip == branch_tip || branch.contains(plan.tip)) {
      plan.mode = baseline_mode::agreed_level;
      plan.goal = baseline_goal::agreed_level;
    } else {
      plan.tip = fork_point(git, candidate.commit, branch);
    }
  }
  if (!plan.tip.empty()) return;
  plan.failure = plan.is_shallow
                     ? shallow_clone(obstacle_kind::hidden_merge_base)
                     : obstacle{obstacle_kind::no_merge_base, {step_kind::show_branches}};
}

// A regression must not drop out of sight because a shallow clone hides its commits, or a rewrite
// has replaced them. Lost runs from before all others are the only record of their time.
void recall_lost_runs(baseline_plan& plan, const run_list& usable, const repository& git,
                      const std::string& ref, const candidate_choice& candidate) {
  const std::unordered_set<const stored_run*> kept{plan.runs.begin(), plan.runs.end()};
  run_list lost = runs_stored_under(usable, stored_name_of(ref, usable, plan.runs));
  // What came after the candidate's first run may be of commits that this clone has yet to fetch.
  std::erase_if(lost, [&](const stored_run* run) {
    return kept.contains(run) || run > candidate.runs.front() || !is_full_hash(run->header.commit);
  });
  if (lost.empty()) return;
  const std::vector<std::string> ancestors = git.ancestors(git.resolve(ref).value_or(plan.tip));
  const std::unordered_set<std::string> reachable{ancestors.begin(), ancestors.end()};
  std::erase_if(lost,
                [&](const stored_run* run) { return reachable.contains(run->header.commit); });
  for (const stored_run* run : lost) plan.lost_commits.insert(run->header.commit);

  const auto dropped =
      plan.runs.empty() ? lost.end() : std::ranges::lower_bound(lost, std::ranges::min(plan.runs));
  plan.runs.insert(plan.runs.begin(), lost.begin(), dropped);
  if (dropped != lost.end() && plan.mode == baseline_mode::agreed_level)
    plan.with_dropped_runs = merged_by_date(plan.runs, {dropped, lost.end()});
}

// The runs of a stored branch, up to `last` in the order of their dates.
run_list stored_branch_until(run_list runs, const std::string& branch, const stored_run* last) {
  std::erase_if(runs,
                [&](const stored_run* run) { return run->header.branch != branch || run > last; });
  return runs;
}

void plan_from_stored_branch(baseline_plan& plan, const run_list& usable,
                             const candidate_choice& candidate, const std::string& branch) {
  if (candidate.branch == branch && !candidate.dirty) {
    plan.mode = baseline_mode::agreed_level;
    plan.goal = baseline_goal::agreed_level;
    const bool is_keyed = candidate.commit != unspecified_key;
    plan.runs = stored_branch_until(usable, branch,
                                    is_keyed ? candidate.runs.front() : candidate.runs.back());
    return;
  }
  plan.goal = baseline_goal::newest_stored;
  plan.runs = stored_branch_until(usable, branch, candidate.runs.back());
  if (plan.runs.empty() && !usable.empty())
    plan.runs = stored_branch_until(usable, branch, usable.back());
}

void plan_from_stored_commit(baseline_plan& plan, const run_list& usable,
                             const run_list& ordinary) {
  const auto is_at_tip = [&](const stored_run* run) { return run->header.commit == plan.tip; };
  const auto first = std::find_if(ordinary.begin(), ordinary.end(), is_at_tip);
  if (first == ordinary.end()) return;
  plan.runs = stored_branch_until(usable, (*first)->header.branch, *first);
  std::erase_if(plan.runs, is_at_tip);
  std::copy_if(usable.begin(), usable.end(), std::back_inserter(plan.runs), is_at_tip);
}

run_list runs_between(const run_list& runs, const repository& git, const std::string& ancestor,
                      const std::string& descendant) {
  const std::vector<path_commit> path = commit_path(git, ancestor, descendant);
  commit_chain chain;
  for (auto each = path.rbegin(); each != path.rend(); ++each)
    chain.emplace(each->hash, chain.size());
  return runs_along(runs, chain, "", [] { return std::unordered_set<std::string>{}; });
}

}  // namespace

baseline_plan plan_baseline(const history_source& source, const run_list& ordinary,
                            const candidate_choice& candidate, const std::string& ref) {
  run_list usable;
  std::set_difference(ordinary.begin(), ordinary.end(), candidate.runs.begin(),
                      candidate.runs.end(), std::back_inserter(usable));
  usable = baseline_worthy(std::move(usable));
  const bool by_git = !candidate.chain.empty();
  baseline_plan plan{.is_shallow = by_git && source.git->is_shallow()};
  const std::optional<std::string> named = find_commit(source, ref);

  if (!by_git && !pinned_commit(source, ref) && !runs_stored_under(ordinary, ref).empty()) {
    plan_from_stored_branch(plan, usable, candidate, ref);
  } else if (!named && !by_git && std::ranges::all_of(ordinary, [&](const stored_run* run) {
               return run->header.commit == candidate.commit &&
                      run->header.branch == unspecified_key;
             })) {
    // Measured from an unpacked archive, say: nothing has a branch, and all is one commit.
    plan_from_stored_branch(plan, usable, candidate, unspecified_key);
  } else if (!named && plan.is_shallow) {
    plan.failure = shallow_clone(obstacle_kind::hidden_ref);
  } else if (!named && !head_commit(source)) {
    plan.failure = {obstacle_kind::unknown_baseline, {step_kind::list_runs}};
  } else if (by_git && named && source.git->is_branch(ref)) {
    plan_from_branch(plan, *source.git, *named, candidate);
  } else {
    plan.tip = named ? *named : commit_named(source, ref);
  }

  if (!plan.tip.empty() && source.git && source.git->resolve(plan.tip) == plan.tip) {
    const bool is_candidate = plan.tip == candidate.commit && candidate.unmeasured_commit.empty();
    plan.chain = is_candidate ? candidate.chain : chain_from(*source.git, plan.tip);
    plan.runs = runs_along(usable, plan.chain, ref, *source.git);
    if (by_git && plan.tip != candidate.commit)
      plan.later_runs = runs_between(usable, *source.git, plan.tip, candidate.commit);
    if (plan.is_shallow ? !plan.runs.empty() : plan.mode == baseline_mode::agreed_level)
      recall_lost_runs(plan, usable, *source.git, ref, candidate);
  } else if (!plan.tip.empty()) {
    plan_from_stored_commit(plan, usable, ordinary);
  }
  if (plan.mode == baseline_mode::agreed_level) {
    const bool may_hide_others = plan.is_shallow && !usable.empty();
    plan.own_runs = may_hide_others ? own_runs_serve::never : own_runs_serve::if_alone;
  } else if (plan.tip == candidate.commit && !candidate.dirty) {
    plan.own_runs = own_runs_serve::always;
  }
  return plan;
}

std::optional<baseline_plan> plan_as_committed(const history_source& source,
                                               const run_list& ordinary, candidate_choice candidate,
                                               const std::string& ref) {
  candidate.dirty = false;
  baseline_plan plan = plan_baseline(source, ordinary, candidate, ref);
  if (plan.mode != baseline_mode::agreed_level) return std::nullopt;
  return plan;
}

baseline_choice choice_of(const baseline_plan& plan, const run_header& used,
                          const candidate_choice& candidate) {
  baseline_choice choice{plan.goal, used.commit == candidate.commit &&
                                        used.commit != unspecified_key && !candidate.dirty};
  if (plan.chain.contains(used.commit)) choice.commits_back = plan.chain.at(used.commit);
  if (plan.mode == baseline_mode::last_level && used.commit != plan.tip)
    choice.unmeasured_commit = plan.tip;
  return choice;
}

obstacle no_baseline_for(const run_header& candidate, const baseline_plan& plan) {
  if (plan.failure) return *plan.failure;
  const bool is_first_night = plan.mode == baseline_mode::agreed_level && !candidate.dirty;
  const next_step step{
      .kind = is_first_night || plan.chain.empty() ? step_kind::run : step_kind::measure_pairs,
      .good = plan.tip,
      .on_host = candidate.driver == host_driver};
  if (!plan.runs.empty() && runs_on_gpu(plan.runs, candidate.gpu).empty())
    return {obstacle_kind::other_gpu_only, step, candidate.gpu, gpus_of(plan.runs)};
  if (plan.is_shallow && plan.own_runs == own_runs_serve::never)
    return shallow_clone(obstacle_kind::hidden_runs);
  return {is_first_night ? obstacle_kind::first_run : obstacle_kind::baseline_not_measured, step};
}

}  // namespace perfcheck
