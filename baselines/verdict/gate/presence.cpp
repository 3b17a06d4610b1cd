#include "baselines/verdict/gate/presence.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "baselines/model/comparison.hpp"
#include "baselines/record/case_name.hpp"
#include "baselines/verdict/gate/policy_rules.hpp"

namespace perfcheck {
namespace {

// A command that fails cannot name its cases, so only its own name has a result.
std::vector<std::string> failed_commands(const std::vector<case_verdict>& rows) {
  std::vector<std::string> commands;
  for (const case_verdict& row : rows) {
    if (row.reason.code == reason_code::case_failed && row.method.is_of_a_command())
      commands.push_back(row.name);
  }
  return commands;
}

// Two unrelated cases of a suite are seldom this close, with no third as near.
constexpr double like_times = 1.05;

// By name, grid and block. Empty if they are unknown.
using kernel_set = std::set<std::tuple<std::string, launch_extent, launch_extent>>;

kernel_set kernels_of(const case_footprint* footprint, bool with_names = true) {
  kernel_set kernels;
  if (footprint == nullptr) return kernels;
  for (const launched_kernel& each : footprint->kernels)
    kernels.emplace(with_names ? each.name : "", each.launch.grid, each.launch.block);
  return kernels;
}

// Missing cases, each with a new one that it may have become.
using likely_pairs = std::vector<std::pair<case_verdict*, const case_verdict*>>;

// Where one of the two could as well be joined with another, nothing tells which is right.
void suggest_sole_pairs(const likely_pairs& pairs, std::set<const case_verdict*>& joined) {
  std::map<const case_verdict*, int> partners;
  for (const auto& [gone, added] : pairs) {
    ++partners[gone];
    ++partners[added];
  }
  for (const auto& [gone, added] : pairs) {
    if (partners[gone] > 1 || partners[added] > 1) continue;
    joined.insert({gone, added});
    const kernel_set kernels = kernels_of(gone->baseline_footprint.get());
    gone->reason.likely_new_name = added->name;
    gone->reason.successors_slowdown = *added->candidate_value / *gone->baseline_value - 1;
    gone->reason.has_successors_kernels =
        !kernels.empty() && kernels == kernels_of(added->candidate_footprint.get());
  }
}

// Names the new case that a missing one has likely become: the only one with its kernels, or else
// the only one that is as long and launches nothing else.
void suggest_renames(std::vector<case_verdict>& rows) {
  std::vector<case_verdict*> missing;
  std::multimap<kernel_set, const case_verdict*> by_kernels;
  std::multimap<double, const case_verdict*> by_time;
  for (case_verdict& row : rows) {
    if (row.reason.code == reason_code::absent) missing.push_back(&row);
    if (row.verdict != verdict_kind::added || !row.metric.is_time()) continue;
    by_time.emplace(*row.candidate_value, &row);
    if (kernel_set kernels = kernels_of(row.candidate_footprint.get()); !kernels.empty())
      by_kernels.emplace(std::move(kernels), &row);
  }

  std::set<const case_verdict*> joined;
  likely_pairs pairs;
  for (case_verdict* row : missing) {
    for (auto [each, end] = by_kernels.equal_range(kernels_of(row->baseline_footprint.get()));
         each != end; ++each)
      pairs.emplace_back(row, each->second);
  }
  suggest_sole_pairs(std::exchange(pairs, {}), joined);

  for (case_verdict* row : missing) {
    if (joined.contains(row)) continue;
    // A kernel is often renamed with its case, so only its shape can speak against the time.
    const kernel_set shapes = kernels_of(row->baseline_footprint.get(), false);
    const auto end = by_time.upper_bound(*row->baseline_value * like_times);
    for (auto each = by_time.lower_bound(*row->baseline_value / like_times); each != end; ++each) {
      const kernel_set others = kernels_of(each->second->candidate_footprint.get(), false);
      if (!joined.contains(each->second) && (shapes.empty() || others.empty() || shapes == others))
        pairs.emplace_back(row, each->second);
    }
  }
  suggest_sole_pairs(pairs, joined);
}

}  // namespace

void coverage::add_run(const run_record& run, const rename_table& renames) {
  const auto names = renames.current_names(run);
  selection& added = selections_.emplace_back(run.header.filter);
  for (const std::string& name : run.details.unselected_cases)
    added.unselected.insert(names.at(name));
  for (const case_result& each : run.cases) measured_.insert(names.at(each.name));
}

absence coverage::why_absent(const std::string& name) const {
  // A case that the executables still list may belong to another shard.
  const bool is_meant = std::ranges::any_of(selections_, [&](const selection& each) {
    return each.filter.keeps(name) && (incomplete_ || !each.unselected.contains(name));
  });
  return is_meant ? incomplete_.value_or(absence::gone) : absence::left_out;
}

std::set<std::string> coverage::filtered_cases() const {
  std::set<std::string> names;
  for (const selection& each : selections_)
    names.insert(each.unselected.begin(), each.unselected.end());
  std::erase_if(names, [&](const std::string& name) {
    return measured_.contains(name) || std::ranges::any_of(selections_, [&](const selection& each) {
             return each.filter.keeps(name);
           });
  });
  return names;
}

std::vector<std::string> without_removed(const std::set<std::string>& names, const std::string& gpu,
                                         const gate_policy& policy) {
  std::vector<std::string> kept{names.begin(), names.end()};
  std::erase_if(kept, [&](const std::string& name) {
    return removal_for(policy, {name, gpu}) != nullptr;
  });
  std::ranges::stable_sort(kept, is_named_before);
  return kept;
}

void judge_presence(case_verdict& row, side_status baseline, side_status candidate,
                    const gate_policy& policy) {
  using enum verdict_kind;
  const auto rule = [&](verdict_kind verdict, reason_code code, step_kind step = step_kind::none) {
    row.verdict = verdict;
    row.reason.code = code;
    row.step.kind = step;
  };
  const bool baseline_failed = baseline == case_status::failed;
  if (candidate == case_status::ok) {
    // The baseline has the case and could not run it, so it is not new but unchecked.
    row.blocks_pass = baseline.has_value();
    return baseline ? rule(inconclusive, reason_code::baseline_failed, step_kind::measure_pairs)
                    : rule(added, reason_code::new_case);
  }
  if (candidate == case_status::failed) {
    row.blocks_pass = baseline_failed;
    return baseline_failed ? rule(inconclusive, reason_code::failed_on_both_sides, step_kind::run)
                           : rule(failed, reason_code::case_failed, step_kind::run);
  }
  if (baseline != case_status::ok) return rule(skipped, reason_code::skipped);
  if (const case_removal* removal = removal_for(policy, {row.name, row.gpu, row.metric})) {
    row.reason.quoted = removal->reason;
    return rule(skipped, reason_code::removed);
  }
  if (row.reason.why_absent != absence::gone)
    return rule(inconclusive, reason_code::not_measured, step_kind::run);
  if (!row.method.is_of_a_kernel() && (candidate || !row.metric.is_time()))
    return rule(missing, candidate ? reason_code::newly_skipped : reason_code::counter_absent,
                step_kind::show_history);
  row.reason.code = reason_code::absent;
}

void judge_absences(std::vector<case_verdict>& rows) {
  const std::vector<std::string> commands = failed_commands(rows);
  for (case_verdict& row : rows) {
    if (row.reason.code != reason_code::absent) continue;
    const auto command = std::ranges::find_if(
        commands, [&](const std::string& name) { return is_at_or_below(row.name, name); });
    if (command != commands.end()) {
      row.verdict = verdict_kind::failed;
      row.reason = {.code = reason_code::command_failed, .quoted = *command};
    } else if (!row.method.is_of_a_kernel()) {
      row.verdict = verdict_kind::missing;
      row.step.kind = step_kind::show_history;
    } else {
      row.verdict = verdict_kind::skipped;
      row.reason.code = reason_code::kernel_gone;
    }
  }
  suggest_renames(rows);
}

case_verdict without_footprint(case_verdict row) {
  row.verdict = verdict_kind::inconclusive;
  row.reason.code = reason_code::no_footprint;
  row.step.kind = step_kind::run;
  row.blocks_pass = true;
  return row;
}

void add_unchecked_counters(std::vector<case_verdict>& rows, const gate_policy& policy) {
  std::set<std::pair<std::string, case_metric>> judged;
  std::set<case_metric> reported_by_cases;  // a gate on one of these never meant a footprint
  for (const case_verdict& row : rows) {
    judged.emplace(row.name, row.metric);
    if (row.candidate_value && !row.candidate_footprint) reported_by_cases.insert(row.metric);
  }
  std::vector<case_verdict> unchecked;
  for (const case_verdict& time : rows) {
    if (!time.metric.is_time() || !time.baseline_value || !time.candidate_value ||
        (time.baseline_footprint && time.candidate_footprint) ||
        !time.method.has_footprint_counters() || time.reason.code == reason_code::same_code)
      continue;
    for (const case_metric counter : footprint_counters) {
      if (counter_for(policy, {time.name, time.gpu, counter}) == nullptr ||
          judged.contains({time.name, counter}) || reported_by_cases.contains(counter))
        continue;
      unchecked.push_back(without_footprint({.name = time.name,
                                             .metric = counter,
                                             .gpu = time.gpu,
                                             .driver = time.driver,
                                             .card = time.card,
                                             .kind = time.kind,
                                             .method = time.method,
                                             .candidate_run = time.candidate_run}));
    }
  }
  std::ranges::move(unchecked, std::back_inserter(rows));
}

}  // namespace perfcheck
