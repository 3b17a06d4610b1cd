#include "app/workflows/compare/gather_report.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "app/workflows/compare/compare_stored.hpp"
#include "app/workflows/compare/load_history.hpp"
#include "app/workflows/compare/origins.hpp"
#include "baselines/history/branch_runs.hpp"
#include "baselines/history/named_commit.hpp"
#include "baselines/record/dates.hpp"
#include "baselines/record/inputs.hpp"
#include "baselines/store/database.hpp"
#include "baselines/verdict/gate/outcome.hpp"
#include "baselines/verdict/gate/policy_rules.hpp"
#include "baselines/verdict/gate/renames.hpp"
#include "reports/comparison/environment.hpp"
#include "reports/html/commit_url.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

std::string main_branch(const project& here, const database& results, const run_list& runs) {
  std::vector<std::string> names{"main", "master"};
  if (here.git) {
    const auto remote = here.git->run({"symbolic-ref", "--short", "refs/remotes/origin/HEAD"});
    const std::string_view name = trim(remote.out);
    if (name.starts_with("origin/")) names.emplace(names.begin(), name.substr(name.find('/') + 1));
  }
  if (!runs.empty()) names.push_back(runs.front()->header.branch);
  if (here.git) names.push_back(here.git->current_branch().value_or("HEAD"));
  const auto known = std::find_if(names.begin(), names.end(), [&](const std::string& name) {
    return find_commit({results, here.git}, name).has_value();
  });
  return known == names.end() ? "main" : *known;
}

std::string nearest_measured_commit(const project& here, const run_list& runs) {
  const run_list ancestors = runs_along(runs, chain_from(*here.git, "HEAD"), "", *here.git);
  return (ancestors.empty() ? runs : ancestors).back()->header.commit;
}

// What `compare` would say, against the main branch unless the request names a baseline. If HEAD
// was not measured, it judges the nearest commit that was, and the outcome is no pass.
comparison report_verdicts(const project& here, const database& results,
                           const page_request& request) {
  const std::vector<stored_run> stored = results.runs();
  run_list runs = ordinary_runs(stored);
  std::erase_if(runs, [&](const stored_run* run) {
    return request.gpu && !names_gpu(*request.gpu, run->header.gpu);
  });
  const invocation typed{.candidate = request.candidate,
                         .arguments = request.arguments,
                         .as_committed = request.as_committed};
  compare_request asked{
      .baseline = request.baseline ? *request.baseline : main_branch(here, results, runs),
      .typed = typed,
      .gpu = request.gpu,
      .policy = request.policy};
  comparison result = compare_stored(here, results, asked);
  if (result.platforms.empty() && !request.candidate && !runs.empty() &&
      head_commit({results, here.git})) {
    obstacle unmeasured = result.obstacles.front();
    unmeasured.kind = obstacle_kind::older_commit_judged;
    unmeasured.subject = result.candidate_commit;
    asked.typed.candidate = nearest_measured_commit(here, runs);
    result = compare_stored(here, results, asked);
    result.obstacles.push_back(std::move(unmeasured));
  }
  decide_outcome(result, request.policy.strict);
  recall_origins(result, here, results);
  return result;
}

using places_by_case = std::multimap<std::string, std::optional<measured_side>*>;
using wanted_sides = std::map<std::string, places_by_case>;  // by run

void want_judged_sides(wanted_sides& wanted, report_page& page) {
  page.sides.resize(page.verdicts.cases.size());
  for (std::size_t i = 0; i < page.sides.size(); ++i) {
    const case_verdict& row = page.verdicts.cases[i];
    if (!row.metric.is_time()) continue;
    const auto [baseline, candidate] = row.judged_runs();
    wanted[baseline].emplace(row.name, &page.sides[i].baseline);
    wanted[candidate].emplace(row.name, &page.sides[i].candidate);
  }
}

// A model that has not run the candidate can still be set beside the others.
void want_unjudged_sides(wanted_sides& wanted, report_page& page) {
  std::set<std::string> judged_gpus;
  for (const case_verdict& row : page.verdicts.cases) judged_gpus.insert(row.gpu);
  page.unjudged.resize(page.history.cases.size());
  for (std::size_t i = 0; i < page.unjudged.size(); ++i) {
    const case_history& series = page.history.cases[i];
    if (series.points.empty() || judged_gpus.contains(series.gpu)) continue;
    const history_point& last = series.points[last_result_of(series, page.history)];
    wanted[page.history.runs[last.run].header.id].emplace(series.name, &page.unjudged[i]);
  }
}

// Each run is loaded once, and only one is in memory at a time.
void load_sides(report_page& page, const database& results, const gate_policy& policy) {
  wanted_sides wanted;
  want_judged_sides(wanted, page);
  want_unjudged_sides(wanted, page);
  const std::vector<stored_run> runs = results.runs();
  test_names judged_tests;
  traced_kernels judged_kernels;
  for (const case_verdict& row : page.verdicts.cases) {
    if (row.is_single_kernel() && row.candidate_footprint)
      judged_kernels.emplace(row.name, *row.candidate_footprint);
  }
  for (const stored_run& run : runs) {
    for (const platform_comparison& platform : page.verdicts.platforms) {
      if (platform.candidate && platform.candidate->id == run.header.id)
        judged_tests.merge(results.details(run).tests);
    }
  }
  for (const stored_run& run : runs) {
    const auto places = wanted.find(run.header.id);
    if (places == wanted.end()) continue;
    const run_record record = results.load(run, run_detail::samples);
    const auto names = rename_table{
        policy.renames,
        {record.details.tests, judged_tests},
        {kernels_among(record.cases),
         judged_kernels}}.current_names(record);
    for (const case_result& result : record.cases) {
      if (result.status != case_status::ok) continue;
      const auto [first, last] = places->second.equal_range(names.at(result.name));
      std::for_each(first, last, [&](const auto& place) {
        *place.second = measured_side{result, record.details.peak_bytes_per_second};
      });
    }
  }
}

std::vector<platform_comparison> describe_run_pairs(const database& results,
                                                    const comparison& verdicts) {
  std::map<std::string, stored_run> runs;
  for (const stored_run& run : results.runs()) runs[run.header.id] = run;
  std::map<std::string, std::string> candidate_runs;  // by GPU model
  for (const platform_comparison& platform : verdicts.platforms) {
    if (platform.candidate) candidate_runs[platform.gpu] = platform.candidate->id;
  }
  std::set<std::pair<std::string, std::string>> described;
  std::vector<platform_comparison> pairs;
  for (const case_verdict& row : verdicts.cases) {
    auto [baseline_run, candidate_run] = row.judged_runs();
    // A missing case has no run of its own, but it has its own baseline.
    if (candidate_run.empty()) candidate_run = candidate_runs[row.gpu];
    if (!runs.contains(baseline_run) || !runs.contains(candidate_run) ||
        !described.emplace(baseline_run, candidate_run).second) {
      continue;
    }
    const stored_run& baseline = runs.at(baseline_run);
    const stored_run& candidate = runs.at(candidate_run);
    pairs.push_back({.gpu = row.gpu, .baseline = baseline.header, .candidate = candidate.header});
    describe_environments(pairs.back(), results.details(baseline), results.details(candidate));
  }
  return pairs;
}

// Goes through the runs once, and keeps only the inputs that some case last ran with.
std::vector<std::vector<footprint_change>> find_upgrades(const database& results,
                                                         const result_history& history) {
  struct last_seen {
    std::shared_ptr<const program_inputs> inputs;
    std::uint32_t point = 0;
  };
  std::map<std::string, stored_run> runs;
  for (const stored_run& run : results.runs()) runs[run.header.id] = run;
  std::vector<last_seen> seen(history.cases.size());
  std::vector<std::vector<footprint_change>> upgrades(history.cases.size());
  for (std::uint32_t position = 0; position < history.runs.size(); ++position) {
    const history_run& run = history.runs[position];
    if (run.off_branch || run.set_aside || !runs.contains(run.header.id)) continue;
    const auto details = std::make_shared<run_details>(results.details(runs.at(run.header.id)));
    if (details->inputs.empty()) continue;
    // The cases of one program share their inputs, and so the answer.
    std::map<std::pair<const program_inputs*, const program_inputs*>, cause_list> known;
    for (std::size_t i = 0; i < seen.size(); ++i) {
      const std::vector<history_point>& points = history.cases[i].points;
      const auto point = std::ranges::lower_bound(points, position, {}, &history_point::run);
      if (point == points.end() || point->run != position) continue;
      const program_inputs* inputs = inputs_of_case(*details, history.cases[i].name);
      if (inputs == nullptr) continue;
      const auto index = static_cast<std::uint32_t>(point - points.begin());
      const last_seen before = std::exchange(seen[i], {{details, inputs}, index});
      if (!before.inputs) continue;
      const auto [answer, is_new] = known.try_emplace({before.inputs.get(), inputs});
      cause_list& changes = answer->second;
      if (is_new) {
        changes = changed_dependencies(*before.inputs, *inputs);
        std::erase_if(changes, came_or_went);
      }
      if (!changes.empty()) upgrades[i].push_back({index, before.point, changes});
    }
  }
  return upgrades;
}

std::set<std::string> commits_on(const report_page& page) {
  std::set<std::string> commits{page.verdicts.baseline_commit, page.verdicts.candidate_commit};
  for (const history_run& run : page.history.runs) commits.insert(run.header.commit);
  for (const case_verdict& row : page.verdicts.cases) {
    commits.insert(row.baseline_commit);
    if (row.began) commits.insert(row.began->first_bad);
  }
  return commits;
}

// A stored commit need not be in this clone.
void describe_commits(report_page& page, const repository& git) {
  std::string hashes;
  for (const std::string& commit : commits_on(page)) {
    if (is_full_hash(commit)) hashes += commit + '\n';
  }
  if (hashes.empty()) return;
  const std::string log = git.output({"log", "--no-walk", "--no-show-signature", "--encoding=UTF-8",
                                      "--format=%H %P%x09%s", "--ignore-missing", "--stdin"},
                                     hashes);
  for (const std::string& line : split(log, '\n')) {
    const std::size_t tab = line.find('\t');
    if (tab == std::string::npos) continue;
    const std::vector<std::string> lineage = split(line.substr(0, tab), ' ');
    page.subjects[lineage.front()] = line.substr(tab + 1);
    if (lineage.size() > 1) page.first_parents[lineage.front()] = lineage[1];
  }
}

std::string commit_url_for(const project& here, const page_request& request) {
  if (request.commit_url) return commit_url_of_flag(*request.commit_url);
  if (!here.git) return "";
  return commit_url_of_remote(trim(here.git->run({"remote", "get-url", "origin"}).out));
}

}  // namespace

report_page gather_report(const project& here, const page_request& request) {
  report_page page{.project = here.root.filename().string(),
                   .date = current_time(),
                   .commit_url = commit_url_for(here, request)};
  const database results = database::open_for_reading(here.database_path);
  page.verdicts = report_verdicts(here, results, request);
  page.run_pairs = describe_run_pairs(results, page.verdicts);
  page.history = load_history(here, results,
                              {.gpu = request.gpu, .branch = request.branch, .last = request.last});
  page.upgrades = find_upgrades(results, page.history);
  load_sides(page, results, request.policy);
  if (here.git) describe_commits(page, *here.git);
  return page;
}

}  // namespace perfcheck
