#include "app/workflows/paired/bisect.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/workflows/compare/load_history.hpp"
#include "app/workflows/paired/bisect_prober.hpp"
#include "app/workflows/paired/builds/requested_sides.hpp"
#include "baselines/git/repository.hpp"
#include "baselines/store/database.hpp"
#include "baselines/verdict/gate/policy_rules.hpp"
#include "support/console.hpp"

namespace perfcheck {
namespace {

// The measured commits on either side of each stored change of the case's footprint.
std::set<std::string> around_footprint_changes(const project& here, const bisect_request& request,
                                               const device& target, const std::string& bad) {
  const result_history history =
      load_history(here, database::open_for_reading(here.database_path),
                   {.case_pattern = request.case_name, .gpu = target.model, .branch = bad});
  const auto moves_metric = [&](const footprint_cause& cause) {
    return request.metric.is_time() || name_of(cause.quantity) == request.metric.text();
  };
  std::set<std::string> commits;
  for (const case_history& series : history.cases) {
    for (const footprint_change& change : series.footprint_changes) {
      if (std::ranges::none_of(change.causes, moves_metric)) continue;
      for (const std::uint32_t point : {change.previous, change.point})
        commits.insert(history.runs[series.points[point].run].header.commit);
    }
  }
  return commits;
}

bisection search_between(const repository& git, const std::string& good,
                         const std::vector<path_commit>& path, double threshold,
                         const std::set<std::string>& likely,
                         const std::function<bisect_probe(const probe_question&)>& probe) {
  std::vector<suspect_commit> commits;
  commits.reserve(path.size());
  for (const path_commit& each : path) commits.push_back({each.hash, each.subject});
  bisection found = search_commits(good, commits, threshold, likely, probe);
  if (found.outcome != bisect_outcome::commit) return found;

  // A merge is only the messenger if the branch that it brought in was slow already.
  const auto culprit = std::find_if(path.begin(), path.end(), [&](const path_commit& each) {
    return each.hash == found.suspects.front().hash;
  });
  for (const std::string& tip : culprit->parents) {
    const auto fork = tip == found.last_good ? std::nullopt : git.merge_base(found.last_good, tip);
    const auto branch = fork ? commit_path(git, *fork, tip) : std::vector<path_commit>{};
    if (branch.empty()) continue;
    bisection inner = search_between(git, *fork, branch, threshold, likely, probe);
    found.probes.insert(found.probes.end(), inner.probes.begin(), inner.probes.end());
    if (inner.suspects.empty()) continue;
    inner.probes = std::move(found.probes);
    inner.merged_by = found.suspects.front();
    return inner;
  }
  return found;
}

}  // namespace

bisection bisect_case(const project& here, const bisect_request& request) {
  check_paired_request(request.pairs, here.config);
  database::check_before_writing(here.database_path);
  const std::string good = commit_to_build(here, request.good);
  const std::string bad = commit_to_build(here, request.bad);
  // A branch that has moved on since the fork still names a good place to start.
  const std::string start = here.git->merge_base(good, bad).value_or(good);
  const std::vector<path_commit> path = commit_path(*here.git, start, bad);
  if (path.empty()) {
    throw user_error(fmt::format("no commit lies after --good {} and up to --bad {}{}",
                                 request.good, request.bad,
                                 here.git->is_shallow() ? " in this shallow clone" : ""));
  }
  if (start != good) print_note(fmt::format("starting from the merge base, {:.10}", start));
  if (request.bad == "HEAD" && here.git->is_dirty()) {
    print_warning("uncommitted changes are not measured");
  }

  const device target = requested_device(request.pairs.measure);
  bisect_prober prober{here, request, target, start + bad};
  const double threshold =
      threshold_for(request.policy, {request.case_name, target.model, request.metric});
  std::set<std::string> likely = around_footprint_changes(here, request, target, bad);
  likely.insert(request.likely.begin(), request.likely.end());
  bisection result =
      search_between(*here.git, start, path, threshold, likely, [&](const probe_question& asked) {
        bisect_probe probe = prober.probe(asked);
        if (request.on_probe) request.on_probe(probe);
        return probe;
      });
  prober.forget();
  if (result.probes.front().finding == probe_finding::skipped) {
    throw user_error("cannot measure --good against --bad: " + result.probes.front().reason);
  }
  result.case_name = request.case_name;
  result.metric = request.metric;
  result.gpu = target.model;
  result.on_host = target.is_host;
  result.can_be_profiled = prober.can_be_profiled();
  result.typed = {.database = here.database_flag,
                  .executables = request.pairs.measure.executables,
                  .arguments = request.pairs.measure.arguments,
                  .read = request.pairs.measure.read};
  return result;
}

}  // namespace perfcheck
