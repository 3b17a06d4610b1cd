#include "app/workflows/compare/compare_platform.hpp"

#include <algorithm>
#include <set>
#include <span>

#include "app/workflows/compare/config_history.hpp"
#include "app/workflows/measure/measure_request.hpp"
#include "baselines/footprint/causes.hpp"
#include "baselines/history/stored_sequence.hpp"
#include "baselines/verdict/gate/decision.hpp"
#include "baselines/verdict/gate/outcome.hpp"
#include "baselines/verdict/gate/policy_rules.hpp"
#include "baselines/verdict/gate/shards.hpp"
#include "baselines/verdict/gate/stored_rows.hpp"
#include "reports/comparison/environment.hpp"
#include "reports/comparison/notes.hpp"

namespace perfcheck {
namespace {

// The positions of the runs that the chosen rows name in `field`, the most named first.
std::vector<std::uint32_t> runs_named_by(const std::vector<case_verdict>& rows,
                                         std::string case_verdict::*field,
                                         const run_sequence& sequence, const auto& is_chosen) {
  std::map<std::string, int> counts;
  for (const case_verdict& row : rows) counts[row.*field] += is_chosen(row) ? 1 : 0;
  std::vector<std::uint32_t> named;
  for (auto run = static_cast<std::uint32_t>(sequence.headers.size()); run-- > 0;) {
    const auto found = counts.find(sequence.headers[run].id);
    if (found != counts.end() && found->second > 0) named.push_back(run);
  }
  std::ranges::stable_sort(named, std::greater{},
                           [&](std::uint32_t run) { return counts[sequence.headers[run].id]; });
  return named;
}

bool is_any_row(const case_verdict&) { return true; }

// An open regression keeps its old baseline, and a change of toolkit, say, may have come with it.
void note_differences_since(std::uint32_t older, platform_comparison& platform,
                            const run_sequence& sequence, run_details candidate) {
  platform_comparison then{.baseline = sequence.headers[older], .candidate = platform.candidate};
  run_details baseline = sequence.details(older);
  baseline.binaries = candidate.binaries = {};
  describe_environments(then, baseline, candidate);
  if (!then.differences.empty())
    platform.notes.push_back(notes::changed_since(then.baseline->commit, then.differences));
}

void describe_baseline(platform_comparison& platform, const comparison_setting& setting,
                       const run_sequence& sequence, const std::vector<case_verdict>& rows,
                       const run_details& candidate) {
  const auto baselines = runs_named_by(rows, &case_verdict::baseline_run, sequence, is_any_row);
  if (baselines.empty()) return;
  platform.baseline = sequence.headers[baselines.front()];
  platform.choice = choice_of(setting.plan, *platform.baseline, setting.candidate);
  describe_environments(platform, sequence.details(baselines.front()), candidate);
  platform.notes = candidate.notes;
  const auto older =
      runs_named_by(rows, &case_verdict::baseline_run, sequence, [&](const case_verdict& row) {
        return row.verdict == verdict_kind::regressed && row.baseline_run != platform.baseline->id;
      });
  if (!older.empty()) note_differences_since(older.front(), platform, sequence, candidate);
}

// Only their dates say which of two runs is the later, unless git knows two commits.
bool has_ambiguous_order(const platform_comparison& platform, const baseline_plan& plan) {
  if (!platform.baseline || platform.baseline->date != platform.candidate->date) return false;
  return platform.baseline->commit == platform.candidate->commit
             ? platform.baseline->dirty == platform.candidate->dirty &&
                   platform.baseline->branch == platform.candidate->branch
             : plan.chain.empty() && plan.mode == baseline_mode::agreed_level;
}

step_options options_for(const comparison_setting& setting, const run_details& candidate) {
  const bool has_benchmarks =
      !setting.here.config.benchmarks.empty() || !setting.request.typed.executables.empty();
  return {.can_run = has_benchmarks || candidate.binaries.contains(bundled_suite_name),
          .can_measure_baseline = has_benchmarks && !setting.plan.chain.empty(),
          .candidate_commit = setting.candidate.commit,
          .chain = &setting.candidate.chain};
}

bool has_any_time(const database& results, std::span<const stored_run* const> runs) {
  return std::ranges::any_of(runs, [&](const stored_run* run) {
    return std::ranges::count(results.levels(*run), case_status::ok, &series_level::status) > 0;
  });
}

// One GPU model's runs in the order of judging, and which part of them is which.
std::pair<run_list, sequence_plan> line_up(const comparison_setting& setting,
                                           const std::string& gpu) {
  const baseline_plan& plan = setting.plan;
  run_list runs;
  const auto append = [&](const run_list& more) {
    std::ranges::copy(runs_on_gpu(more, gpu), std::back_inserter(runs));
    return static_cast<std::uint32_t>(runs.size());
  };
  sequence_plan parts{.mode = plan.mode,
                      .baseline_end = append(plan.runs),
                      .candidate_start = append(plan.later_runs),
                      .gpu_models = setting.gpu_models};
  append(setting.candidate.runs);
  parts.own_runs_serve =
      plan.own_runs == own_runs_serve::always ||
      (plan.own_runs == own_runs_serve::if_alone &&
       !has_any_time(setting.results, std::span{runs}.first(parts.baseline_end)));
  return {std::move(runs), std::move(parts)};
}

details_by_run details_behind_suspects(const std::vector<case_verdict>& rows,
                                       const comparison_setting& setting) {
  details_by_run details;
  for (const case_verdict& row : rows) {
    if (!row.is_suspect()) continue;
    const auto [baseline, candidate] = row.judged_runs();
    details.try_emplace(baseline);
    details.try_emplace(candidate);
  }
  for (const stored_run& run : setting.all_runs) {
    if (details.contains(run.header.id)) details[run.header.id] = setting.results.details(run);
  }
  return details;
}

// `used` are the runs that gave the candidate's results.
std::vector<obstacle> obstacles_of_candidate(const run_sequence& sequence,
                                             const std::vector<std::uint32_t>& used,
                                             std::uint32_t candidate_start,
                                             const compare_request& request) {
  std::vector<const run_header*> headers;
  headers.reserve(used.size());
  for (const std::uint32_t run : used) headers.push_back(&sequence.headers[run]);
  std::vector<obstacle> found = candidate_obstacles(headers, request.policy.max_age, request.now);
  if (auto lost = shard_obstacle(std::span{sequence.headers}.subspan(candidate_start)))
    found.push_back(std::move(*lost));
  if (has_unlike_shards(sequence, candidate_start)) found.push_back({obstacle_kind::unlike_shards});
  return found;
}

// Adds one GPU model's sides and rows, from the runs of the plan.
void add_platform(comparison& result, const comparison_setting& setting, const std::string& gpu) {
  const baseline_plan& plan = setting.plan;
  const gate_policy& policy = setting.request.policy;
  auto [runs, parts] = line_up(setting, gpu);
  const stored_sequence sequence{setting.results, runs, setting.all_runs};
  parts.arrivals = find_arrivals(setting.here, policy.acceptances, sequence.headers, plan.tip);
  auto [rows, left_out] = judge_stored(sequence, parts, policy);
  add_causes(rows, details_behind_suspects(rows, setting));

  std::vector<std::uint32_t> used =
      runs_named_by(rows, &case_verdict::candidate_run, sequence, is_any_row);
  used.push_back(static_cast<std::uint32_t>(runs.size() - 1));
  platform_comparison platform{.gpu = gpu, .candidate = sequence.headers[used.front()]};
  platform.obstacles =
      obstacles_of_candidate(sequence, used, parts.candidate_start, setting.request);
  platform.left_out = std::move(left_out);
  const run_details details = sequence.details(used.front());
  describe_baseline(platform, setting, sequence, rows, details);

  const step_options options = options_for(setting, details);
  const bool is_alone = plan.own_runs == own_runs_serve::if_alone && parts.own_runs_serve;
  if (!platform.baseline && (parts.baseline_end == 0 || is_alone)) {
    next_step& step =
        platform.obstacles.emplace_back(no_baseline_for(*platform.candidate, plan)).step;
    step.bad = setting.candidate.commit;
    if (step.kind == step_kind::measure_pairs && !options.can_measure_baseline)
      step.kind = step_kind::list_runs;
  }
  if (has_ambiguous_order(platform, plan)) {
    platform.baseline.reset();
    platform.obstacles.push_back({obstacle_kind::ambiguous_order, {step_kind::list_runs}});
    rows.clear();
  }
  for (case_verdict& row : rows) {
    step_options own = options;
    own.can_measure_baseline &= plan.is_shallow ? plan.chain.contains(row.baseline_commit)
                                                : !plan.lost_commits.contains(row.baseline_commit);
    aim_step(row, own);
    result.cases.push_back(std::move(row));
  }
  if (platform.baseline && result.baseline_commit.empty())
    result.baseline_commit = platform.baseline->commit;
  result.platforms.push_back(std::move(platform));
}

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
  compare_platform(judged, setting, gpu);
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

void compare_platform(comparison& result, const comparison_setting& setting,
                      const std::string& gpu) {
  if (setting.plan.with_dropped_runs.empty()) return add_platform(result, setting, gpu);
  baseline_plan former = setting.plan;
  former.runs = former.with_dropped_runs;
  comparison judged = result;
  add_platform(judged, with_sides(setting, setting.candidate, former), gpu);
  const auto lasting = std::ranges::find_if(judged.cases, [&](const case_verdict& row) {
    return row.gpu == gpu && is_open(row) && row.began &&
           former.lost_commits.contains(row.began->first_bad);
  });
  if (lasting == judged.cases.end()) return add_platform(result, setting, gpu);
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
