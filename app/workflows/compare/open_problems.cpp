#include "app/workflows/compare/open_problems.hpp"

#include <algorithm>
#include <set>

#include "baselines/verdict/gate/policy_rules.hpp"
#include "reports/comparison/notes.hpp"

namespace perfcheck {
namespace {

bool is_open(const case_verdict& row) {
  // A counter that was gated only later has no footprints, and nothing was ever wrong with it.
  const bool was_never_checked = row.reason.code == reason_code::no_footprint && !row.began;
  return is_red(row.verdict) || (row.blocks_pass && !was_never_checked);
}

comparison_setting with_sides(const comparison_setting& setting, const candidate_choice& candidate,
                              const baseline_plan& plan) {
  return {setting.here, setting.results,   setting.all_runs, setting.request, candidate,
          plan,         setting.gpu_models};
}

std::optional<obstacle> obstacle_of_open_cases(obstacle_kind kind,
                                               const comparison_setting& setting,
                                               const std::string& gpu, const auto& is_excused) {
  constexpr std::size_t most_names = 3;
  comparison judged;
  compare_across_rewrites(judged, setting, gpu);
  std::set<std::string> names;
  for (const case_verdict& row : judged.cases) {
    if (is_open(row) && !is_excused(row)) names.insert(row.name);
  }
  if (names.empty()) return std::nullopt;
  obstacle open{kind,
                {.kind = step_kind::show_history, .case_name = *names.begin()},
                gpu,
                {names.begin(), names.end()},
                std::ssize(names)};
  open.names.resize(std::min(names.size(), most_names));
  return open;
}

}  // namespace

void compare_across_rewrites(comparison& result, const comparison_setting& setting,
                             const std::string& gpu) {
  if (setting.plan.with_dropped_runs.empty()) return compare_platform(result, setting, gpu);
  baseline_plan former = setting.plan;
  former.runs = former.with_dropped_runs;
  comparison judged = result;
  compare_platform(judged, with_sides(setting, setting.candidate, former), gpu);
  const auto lasting = std::ranges::find_if(judged.cases, [&](const case_verdict& row) {
    return row.gpu == gpu && is_open(row) && row.began &&
           former.lost_commits.contains(row.began->first_bad);
  });
  if (lasting == judged.cases.end()) return compare_platform(result, setting, gpu);
  judged.platforms.back().notes.push_back(notes::began_before_rewrite(lasting->began->first_bad));
  result = std::move(judged);
}

std::optional<obstacle> open_on_absent_gpu(const comparison_setting& setting,
                                           const std::string& gpu) {
  baseline_plan plan = setting.plan;
  run_list runs = runs_on_gpu(plan.all_runs(), gpu);
  candidate_choice last{.commit = runs.back()->header.commit, .chain = setting.candidate.chain};
  const auto is_last = [&](const stored_run* run) { return run->header.commit == last.commit; };
  std::ranges::copy_if(runs, std::back_inserter(last.runs), is_last);
  std::erase_if(plan.runs, is_last);
  std::erase_if(plan.with_dropped_runs, is_last);
  plan.own_runs = own_runs_serve::if_alone;
  const auto is_removed = [&](const case_verdict& row) {
    return removal_for(setting.request.policy, {row.name, gpu, row.metric}) != nullptr;
  };
  return obstacle_of_open_cases(obstacle_kind::open_on_absent_gpu, with_sides(setting, last, plan),
                                gpu, is_removed);
}

std::optional<obstacle> open_under_edits(const comparison& result,
                                         const comparison_setting& on_branch,
                                         const std::string& gpu) {
  std::set<std::string> told;
  for (const case_verdict& row : result.cases) {
    if (row.gpu == gpu && is_open(row)) told.insert(row.name);
  }
  return obstacle_of_open_cases(obstacle_kind::open_under_edits, on_branch, gpu,
                                [&](const case_verdict& row) { return told.contains(row.name); });
}

}  // namespace perfcheck
