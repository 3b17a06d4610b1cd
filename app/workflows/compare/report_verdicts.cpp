#include "app/workflows/compare/report_verdicts.hpp"

#include <algorithm>

#include "app/workflows/compare/compare_stored.hpp"
#include "app/workflows/named_commit.hpp"
#include "app/workflows/stored/branch_runs.hpp"
#include "baselines/verdict/outcome.hpp"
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
    return find_commit(here, results, name).has_value();
  });
  return known == names.end() ? "main" : *known;
}

std::string nearest_measured_commit(const project& here, const run_list& runs) {
  const run_list ancestors = runs_along(runs, chain_from(*here.git, *head_commit(here)));
  return (ancestors.empty() ? runs : ancestors).back()->header.commit;
}

}  // namespace

comparison report_verdicts(const project& here, const database& results,
                           const page_request& request) {
  const std::vector<stored_run> stored = results.runs();
  run_list runs = ordinary_runs(stored);
  std::erase_if(runs, [&](const stored_run* run) {
    return request.gpu && !names_gpu(*request.gpu, run->header.gpu);
  });
  compare_request asked{
      .baseline = request.baseline ? *request.baseline : main_branch(here, results, runs),
      .candidate = request.candidate,
      .gpu = request.gpu,
      .policy = request.policy};
  comparison of_head = compare_stored(here, results, asked);
  if (!of_head.platforms.empty() || request.candidate || runs.empty() || !head_commit(here)) {
    return of_head;
  }

  asked.candidate = nearest_measured_commit(here, runs);
  comparison result = compare_stored(here, results, asked);
  for (obstacle each : of_head.obstacles) {
    each.message += "; these verdicts are those of the nearest commit that was measured";
    result.obstacles.push_back(std::move(each));
  }
  decide_outcome(result, request.policy.strict);
  return result;
}

}  // namespace perfcheck
