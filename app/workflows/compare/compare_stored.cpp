#include "app/workflows/compare/compare_stored.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/project/policy_source.hpp"
#include "app/workflows/named_commit.hpp"
#include "app/workflows/stored/platform_rows.hpp"
#include "baselines/record/dates.hpp"
#include "baselines/record/shell_word.hpp"
#include "baselines/verdict/candidate_obstacles.hpp"
#include "baselines/verdict/environment.hpp"
#include "baselines/verdict/outcome.hpp"
#include "baselines/verdict/shards.hpp"
#include "reports/text/units.hpp"

namespace perfcheck {
namespace {

// The runs that the rows name in `field`, the most named first.
run_list runs_named_by(const std::vector<case_verdict>& rows, std::string case_verdict::*field,
                       const run_list& runs) {
  std::map<std::string, int> counts;
  for (const case_verdict& row : rows) ++counts[row.*field];
  run_list named;
  std::copy_if(runs.rbegin(), runs.rend(), std::back_inserter(named),
               [&](const stored_run* run) { return counts.contains(run->header.id); });
  std::stable_sort(named.begin(), named.end(), [&](const stored_run* one, const stored_run* other) {
    return counts[one->header.id] > counts[other->header.id];
  });
  return named;
}

// An open regression keeps its old baseline, and a change of toolkit, say, may have come with it.
void note_differences_since(const stored_run& older, platform_comparison& platform,
                            const database& results, run_details candidate) {
  platform_comparison then{.baseline = older.header, .candidate = platform.candidate};
  candidate.binaries.clear();
  run_details baseline = results.details(older);
  baseline.binaries.clear();
  describe_environments(then, baseline, candidate);
  std::vector<std::string> changes;
  changes.reserve(then.differences.size());
  for (const environment_difference& each : then.differences) {
    changes.push_back(fmt::format("{} from {} to {}", each.what, each.baseline, each.candidate));
  }
  if (changes.empty()) return;
  platform.notes.push_back(fmt::format("changed since {}, the baseline of a regression: {}",
                                       short_commit(older.header.commit),
                                       fmt::join(changes, "; ")));
}

platform_comparison describe_platform(const comparison_setting& setting,
                                      const platform_history& history,
                                      const candidate_choice& candidate,
                                      const std::vector<case_verdict>& rows) {
  platform_comparison platform{.gpu = history.headers.back().gpu};
  run_list used = runs_named_by(rows, &case_verdict::candidate_run, history.runs);
  used.push_back(history.runs.back());
  platform.candidate = used.front()->header;
  std::vector<const run_header*> headers;
  for (const stored_run* run : used) headers.push_back(&run->header);
  platform.obstacles = candidate_obstacles(headers, setting.policy.max_age, current_time());
  if (auto shards = shard_obstacle(std::span{history.headers}.subspan(history.baseline_count))) {
    platform.obstacles.push_back(std::move(*shards));
  }

  const run_list baselines = runs_named_by(rows, &case_verdict::baseline_run, history.runs);
  if (baselines.empty()) {
    if (history.baseline_count == 0)
      platform.obstacles.push_back(no_baseline_on(platform.gpu, setting.plan));
    return platform;
  }
  platform.baseline = baselines.front()->header;
  platform.baseline_choice = describe_choice(setting.plan, *platform.baseline, candidate);
  const run_details details = setting.results.details(*used.front());
  describe_environments(platform, setting.results.details(*baselines.front()), details);
  platform.notes = details.notes;
  std::vector<case_verdict> regressions;
  std::copy_if(
      rows.begin(), rows.end(), std::back_inserter(regressions), [&](const case_verdict& row) {
        return row.verdict == verdict_kind::regressed && row.baseline_run != platform.baseline->id;
      });
  const run_list older = runs_named_by(regressions, &case_verdict::baseline_run, history.runs);
  if (!older.empty()) note_differences_since(*older.front(), platform, setting.results, details);
  return platform;
}

void add_gate_notes(comparison& result, const gate_policy& policy) {
  const auto any_row = [&](const auto& holds) {
    return std::any_of(result.cases.begin(), result.cases.end(), holds);
  };
  if (any_row([](const case_verdict& row) {
        return row.reason.find("one round a side") != std::string::npos;
      })) {
    result.notes.emplace_back(
        "with one round a side the noise between processes is unknown, so a conservative margin "
        "applies until the "
        "history grows; measure or import several rounds for a sharper verdict");
  }
  for (const gated_counter& counter : policy.counters) {
    if (any_row([&](const case_verdict& row) { return row.metric == counter.name; })) continue;
    result.notes.push_back(fmt::format("{} gates the counter '{}', which no case reports",
                                       config_file_name, counter.name));
  }
}

// A mistyped pattern would otherwise do nothing, silently.
void note_idle_patterns(comparison& result, const gate_policy& policy, const database& results) {
  std::set<std::string> idle;
  for (const threshold_rule& rule : policy.thresholds) idle.insert(rule.pattern);
  for (const acceptance& accepted : policy.acceptances) idle.insert(accepted.pattern);
  if (idle.empty()) return;
  for (const series_key& key : results.series()) {
    const std::string name = current_name(policy, key.name);
    std::erase_if(idle, [&](const std::string& pattern) { return matches_pattern(pattern, name); });
  }
  if (idle.empty()) return;
  result.notes.push_back(
      fmt::format("no stored case matches '{}' in {}", fmt::join(idle, "', '"), config_file_name));
}

void add_expected_gpus(comparison& result, const compare_request& request) {
  for (const std::string& expected : request.policy.expected_gpus) {
    const bool is_asked =
        !request.gpu || names_gpu(*request.gpu, expected) || names_gpu(expected, *request.gpu);
    const bool is_there =
        std::any_of(result.platforms.begin(), result.platforms.end(),
                    [&](const auto& platform) { return names_gpu(expected, platform.gpu); });
    if (!is_asked || is_there) continue;
    result.obstacles.push_back(
        {"expected_gpu",
         fmt::format("{} expects results from {}, and the candidate has none", config_file_name,
                     expected),
         "perfcheck list"});
  }
}

obstacle no_candidate(const candidate_choice& candidate, const run_list& any_gpu,
                      const compare_request& request) {
  if (!any_gpu.empty()) {
    return {"no_candidate",
            fmt::format("the candidate has no results on '{}', only on {}", *request.gpu,
                        fmt::join(gpus_of(any_gpu), " and ")),
            "perfcheck list"};
  }
  return {"no_candidate",
          candidate.commit.empty() ? "no candidate: no usable run is stored"
                                   : "no candidate: no usable run is stored for commit " +
                                         short_commit(candidate.commit),
          "perfcheck run"};
}

std::vector<std::string> gpus_to_judge(const candidate_choice& candidate,
                                       const compare_request& request) {
  std::vector<std::string> gpus = gpus_of(candidate.runs);
  if (!request.gpu) return gpus;
  if (std::find(gpus.begin(), gpus.end(), *request.gpu) != gpus.end()) return {*request.gpu};
  std::erase_if(gpus, [&](const std::string& gpu) { return !names_gpu(*request.gpu, gpu); });
  return gpus;
}

std::string confirm_command_for(const compare_request& request, const baseline_plan& plan) {
  if (plan.chain.empty()) return "";
  return fmt::format("perfcheck compare --baseline {}{} --confirm", shell_word(request.baseline),
                     request.candidate ? " --candidate " + shell_word(*request.candidate) : "");
}

// The baseline's chain tells the parent of a candidate that is on it.
std::string parent_off_chain(const project& here, const candidate_choice& candidate,
                             const baseline_plan& plan) {
  if (!candidate.known_to_git || plan.chain.contains(candidate.commit)) return "";
  return here.git->resolve(candidate.commit + "^").value_or("");
}

std::vector<std::string> policy_changes_for(const project& here, const baseline_plan& plan) {
  if (plan.mode != baseline_mode::accepted_level) return policy_changes_since(here, plan.tip);
  if (plan.runs.empty()) return {};
  return policy_changes_since(here, plan.runs.back()->header.commit);
}

}  // namespace

comparison compare_stored(const project& here, const database& results,
                          const compare_request& request) {
  const std::vector<stored_run> runs = results.runs();
  const run_list ordinary = ordinary_runs(runs);
  const candidate_choice candidate = choose_candidate(here, results, ordinary, request);
  comparison result{.requested_baseline = request.baseline,
                    .candidate_commit = candidate.commit,
                    .notes = candidate.notes};
  const std::vector<std::string> gpus = gpus_to_judge(candidate, request);
  if (gpus.empty()) {
    // A misspelt ref is the graver fault.
    if (candidate.known_to_git && !here.git->is_shallow())
      commit_named(here, results, request.baseline);
    result.obstacles.push_back(no_candidate(candidate, candidate.runs, request));
    decide_outcome(result, request.policy.strict);
    return result;
  }

  const baseline_plan plan = plan_baseline(here, results, ordinary, candidate, request.baseline);
  const comparison_setting setting{
      results,
      request.policy,
      plan,
      find_arrivals(here, request.policy, plan.tip, plan.chain, candidate.commit),
      gpus.size(),
      confirm_command_for(request, plan),
      parent_off_chain(here, candidate, plan)};
  for (const std::string& gpu : gpus) {
    platform_history history{results, request.policy, runs_on_gpu(plan.runs, gpu),
                             runs_on_gpu(candidate.runs, gpu), usable_pairs(runs, gpu)};
    std::vector<case_verdict> rows = judge_platform_rows(setting, history);
    const platform_comparison& platform =
        result.platforms.emplace_back(describe_platform(setting, history, candidate, rows));
    if (platform.baseline && result.baseline_commit.empty())
      result.baseline_commit = platform.baseline->commit;
    override_by_pairs(rows, here, results, runs, history.pairs, request.policy);
    std::move(rows.begin(), rows.end(), std::back_inserter(result.cases));
  }
  if (!plan.chain.empty() && !request.candidate)
    result.policy_changes = policy_changes_for(here, plan);
  add_expected_gpus(result, request);
  add_gate_notes(result, request.policy);
  note_idle_patterns(result, request.policy, results);
  decide_outcome(result, request.policy.strict);
  return result;
}

}  // namespace perfcheck
