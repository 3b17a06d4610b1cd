#include "app/workflows/compare/compare_stored.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "app/project/policy_source.hpp"
#include "app/workflows/compare/compare_platform.hpp"
#include "app/workflows/compare/config_history.hpp"
#include "app/workflows/compare/record_acceptance.hpp"
#include "app/workflows/inputs/run_inputs.hpp"
#include "app/workflows/measure/measure_request.hpp"
#include "baselines/history/named_commit.hpp"
#include "baselines/verdict/gate/decision.hpp"
#include "baselines/verdict/gate/outcome.hpp"
#include "baselines/verdict/gate/policy_rules.hpp"
#include "baselines/verdict/gate/renames.hpp"
#include "reports/comparison/notes.hpp"

namespace perfcheck {
namespace {

candidate_choice choose_candidate(const project& here, const history_source& source,
                                  const run_list& ordinary, const compare_request& request) {
  const invocation& typed = request.typed;
  candidate_choice candidate = name_candidate(source, ordinary, typed.candidate, request.baseline);
  run_list& runs = candidate.runs;
  // A commit that only accepts a slowdown, say, needs no run of its own.
  if (run_list older = runs_of_nearest_ancestor(candidate.chain, ordinary);
      !older.empty() && changes_only_policy(here, older[0]->header.commit, candidate.commit)) {
    candidate.unmeasured_commit = std::exchange(candidate.commit, older[0]->header.commit);
    runs = std::move(older);
  }
  prefer_typed_arguments(runs, source.results, digest_of_typed(typed.arguments));
  const bool is_working_tree = !typed.candidate && candidate.unmeasured_commit.empty();
  if (is_working_tree && !candidate.chain.empty() && !runs.empty()) {
    const stored_run* newest = runs.back();
    std::erase_if(runs, [&](const stored_run* run) {
      return run->header.dirty && !has_edits_of(working_tree{here}, source.results.details(*run));
    });
    candidate.passed_over_edits = runs.empty() || runs.back() != newest;
  }
  keep_clean_or_dirty(candidate, is_working_tree);
  return candidate;
}

// A run of HEAD says nothing of an edit that came after it.
void check_working_tree(comparison& result, const candidate_choice& candidate, const project& here,
                        const database& results) {
  if (candidate.passed_over_edits) result.notes.emplace_back(notes::changes_are_gone);
  if (candidate.runs.empty() || candidate.dirty || !here.git->is_dirty()) return;
  const stored_run& newest = *candidate.runs.back();
  const std::string file = edit_since(working_tree{here}, results.details(newest));
  if (file.empty()) return;
  result.obstacles.push_back(
      {obstacle_kind::unmeasured_changes,
       {.kind = step_kind::run, .on_host = newest.header.driver == host_driver},
       file});
}

// A mistyped pattern or metric would otherwise do nothing, silently.
void note_idle_patterns(comparison& result, const gate_policy& policy, const database& results) {
  std::set<std::string> patterns;
  for (const threshold_rule& rule : policy.thresholds) patterns.insert(rule.pattern);
  for (const acceptance& accepted : policy.acceptances) patterns.insert(accepted.pattern);
  if (patterns.empty()) return;
  const rename_table renames{policy.renames};
  std::set<std::string> names;
  for (const series_key& key : results.series())
    names.insert({key.name, renames.current_name(key.name)});
  std::vector<std::string> idle{patterns.begin(), patterns.end()};
  std::erase_if(idle, [&](const std::string& pattern) {
    return names.contains(pattern) || std::ranges::any_of(names, [&](const std::string& name) {
             return matches_pattern(pattern, name);
           });
  });
  if (!idle.empty()) result.notes.push_back(notes::idle_patterns(idle));

  for (const acceptance& accepted : without_stored_cases(policy.acceptances, results, renames)) {
    if (std::ranges::count(idle, accepted.pattern) == 0)
      result.notes.push_back(notes::idle_metric_of(accepted.pattern, accepted.metric.text()));
  }
}

void add_expected_gpus(comparison& result, const compare_request& request) {
  for (const std::string& expected : request.policy.expected_gpus) {
    const bool is_asked =
        !request.gpu || names_gpu(*request.gpu, expected) || names_gpu(expected, *request.gpu);
    const bool is_there = std::ranges::any_of(
        result.platforms, [&](const auto& each) { return names_gpu(expected, each.gpu); });
    if (is_asked && !is_there)
      result.obstacles.push_back({obstacle_kind::expected_gpu, {step_kind::list_runs}, expected});
  }
}

obstacle no_candidate(const candidate_choice& candidate, const run_list& ordinary,
                      const compare_request& request) {
  if (!candidate.runs.empty()) {
    return {obstacle_kind::model_not_measured,
            {step_kind::list_runs},
            *request.gpu,
            gpus_of(candidate.runs)};
  }
  const bool on_host = !ordinary.empty() && ordinary.back()->header.driver == host_driver;
  return {
      candidate.commit.empty() ? obstacle_kind::nothing_stored : obstacle_kind::commit_not_measured,
      {.kind = step_kind::run, .on_host = on_host},
      candidate.commit};
}

std::vector<std::string> gpus_to_judge(const run_list& runs, const compare_request& request) {
  std::vector<std::string> gpus = gpus_of(runs);
  if (!request.gpu) return gpus;
  if (std::find(gpus.begin(), gpus.end(), *request.gpu) != gpus.end()) return {*request.gpu};
  std::erase_if(gpus, [&](const std::string& gpu) { return !names_gpu(*request.gpu, gpu); });
  return gpus;
}

std::vector<std::string> policy_changes_for(const project& here, const baseline_plan& plan) {
  const bool is_own_branch = plan.mode == baseline_mode::agreed_level;
  if (is_own_branch && plan.runs.empty()) return {};
  const std::string& base = is_own_branch ? plan.runs.back()->header.commit : plan.tip;
  if (plan.lost_commits.contains(base) && !here.git->resolve(base)) return {};
  return config_changes_since(here, base);
}

// Whether a dirty run may be all that the branch's gate gets to see, rather than somebody's work on
// top of a commit that was judged by itself.
bool may_stand_for_branch(const comparison_setting& on_branch, const std::string& gpu) {
  const candidate_choice& candidate = on_branch.candidate;
  if (candidate.branch != unspecified_key &&
      !is_branch_of(on_branch.request.baseline, candidate.branch))
    return false;
  const run_list clean = runs_on_gpu(on_branch.plan.runs, gpu);
  if (clean.empty() || clean.back()->header.commit != candidate.commit) return true;
  return has_only_edits_of_build(on_branch.here, on_branch.results.details(*candidate.runs.back()));
}

void add_absent_gpus(comparison& result, const comparison_setting& on_branch) {
  run_list runs = on_branch.plan.all_runs();
  runs.insert(runs.end(), on_branch.candidate.runs.begin(), on_branch.candidate.runs.end());
  for (const std::string& gpu : gpus_to_judge(runs, on_branch.request)) {
    if (!runs_on_gpu(on_branch.candidate.runs, gpu).empty()) continue;
    if (auto open = open_on_absent_gpu(on_branch, gpu))
      result.obstacles.push_back(std::move(*open));
  }
}

// For a dirty candidate that was judged by its changes alone.
void add_what_branch_has_open(comparison& result, const comparison_setting& on_branch) {
  bool stands_for_branch = false;
  for (platform_comparison& platform : result.platforms) {
    if (!may_stand_for_branch(on_branch, platform.gpu)) continue;
    stands_for_branch = true;
    if (auto open = open_under_edits(result, on_branch, platform.gpu))
      platform.obstacles.push_back(std::move(*open));
  }
  if (stands_for_branch) add_absent_gpus(result, on_branch);
}

}  // namespace

comparison compare_stored(const project& here, const database& results,
                          const compare_request& request) {
  const history_source source{results, here.git};
  const std::vector<stored_run> runs = results.runs();
  const run_list ordinary = ordinary_runs(runs);
  const candidate_choice candidate = choose_candidate(here, source, ordinary, request);
  comparison result{.requested_baseline = request.baseline,
                    .candidate_commit = candidate.commit,
                    .typed = request.typed};
  result.typed.database = here.database_flag;
  const bool is_working_tree = !candidate.chain.empty() && !request.typed.candidate;
  if (is_working_tree) check_working_tree(result, candidate, here, results);
  if (!candidate.unmeasured_commit.empty())
    result.notes.push_back(notes::ancestor_serves(candidate.unmeasured_commit, candidate.commit));

  const std::vector<std::string> gpus = gpus_to_judge(candidate.runs, request);
  if (gpus.empty()) {
    // A misspelt ref is the graver fault.
    if (!candidate.chain.empty() && !here.git->is_shallow()) commit_named(source, request.baseline);
    result.obstacles.push_back(no_candidate(candidate, ordinary, request));
    return result;
  }

  const std::optional<baseline_plan> as_committed =
      candidate.dirty ? plan_as_committed(source, ordinary, candidate, request.baseline)
                      : std::nullopt;
  const baseline_plan plan = as_committed && request.typed.as_committed
                                 ? *as_committed
                                 : plan_baseline(source, ordinary, candidate, request.baseline);
  const comparison_setting setting{here, results, runs, request, candidate, plan, gpus.size()};
  for (const std::string& gpu : gpus) compare_platform(result, setting, gpu);
  if (plan.mode == baseline_mode::agreed_level) {
    add_absent_gpus(result, setting);
  } else if (as_committed) {
    add_what_branch_has_open(result,
                             {here, results, runs, request, candidate, *as_committed, gpus.size()});
  }
  if (const auto pins = results.pins();
      pins.contains(request.baseline) && !pinned_commit(source, request.baseline))
    result.notes.push_back(notes::branch_hides_pin(request.baseline, pins.at(request.baseline)));
  if (is_working_tree && !plan.chain.empty())
    result.policy_changes = policy_changes_for(here, plan);
  add_expected_gpus(result, request);
  add_unmatched_gates(result, request.policy, results.series());
  if (std::ranges::any_of(result.cases, [](const case_verdict& row) {
        return row.reason.basis == margin_basis::one_round;
      })) {
    result.notes.emplace_back(notes::one_round);
  }
  note_idle_patterns(result, request.policy, results);
  for (case_verdict& row : result.cases) row.needs_pairs = needs_pairs(row, request.policy.strict);
  return result;
}

}  // namespace perfcheck
