#include "app/workflows/paired/ab.hpp"

#include <fmt/format.h>

#include "app/project/policy_source.hpp"
#include "app/workflows/compare/config_history.hpp"
#include "app/workflows/paired/pinned_packages.hpp"
#include "baselines/footprint/causes.hpp"
#include "baselines/history/branch_runs.hpp"
#include "baselines/record/inputs.hpp"
#include "baselines/store/database.hpp"
#include "baselines/verdict/gate/decision.hpp"
#include "baselines/verdict/gate/outcome.hpp"
#include "baselines/verdict/gate/paired_rows.hpp"
#include "reports/comparison/environment.hpp"

namespace perfcheck {
namespace {

platform_comparison platform_of_pairs(const paired_runs& runs, baseline_goal goal) {
  platform_comparison platform{.gpu = runs.candidate.header.gpu,
                               .baseline = runs.baseline.header,
                               .candidate = runs.candidate.header,
                               .choice = {.goal = goal, .in_pairs = true}};
  describe_environments(platform, runs.baseline.details, runs.candidate.details);
  platform.notes = runs.candidate.details.notes;
  if (!runs.disturbance().empty()) {
    platform.obstacles.push_back(
        {obstacle_kind::disturbed,
         {.kind = step_kind::examine_node, .on_host = runs.candidate.header.driver == host_driver},
         runs.disturbance()});
  }
  if (!runs.were_watched()) platform.obstacles.push_back({obstacle_kind::unwatched});
  return platform;
}

void measure_ab(comparison& result, const project& here, const ab_request& request,
                const source_state& source, const device& target) {
  const requested_baseline old = resolve_baseline(here, request.baseline, source);
  gate_policy policy = request.policy;
  if (old.commit != unspecified_key) {
    result.baseline_commit = old.commit;
    result.policy_changes = config_changes_since(here, old.commit);
    policy = without_spent_acceptances(here, policy, old.commit);
  } else if (source.commit != unspecified_key) {
    policy = without_spent_acceptances(here, policy, source.commit);
  }

  side_maker sides{here, request.pairs.measure, target};
  const bool builds_commits = request.baseline.is_built();
  const built_side candidate =
      side_of_candidate(here, sides, request.candidate, builds_commits ? old.commit : "",
                        request.pairs.rules.value_or(here.config));
  const built_side baseline =
      side_of_baseline(sides, request.baseline, old.commit, candidate, policy);
  if (candidate.cases.cases.empty() && baseline.cases.cases.empty()) {
    const std::string& filter = request.pairs.measure.filter;
    throw user_error(fmt::format("neither side has a case for {}{}", target.model,
                                 filter.empty() ? "" : " that matches '" + filter + "'"));
  }

  const paired_runs runs =
      measure_pairs(here, baseline, candidate, target, request.pairs, {policy});
  result.platforms = {platform_of_pairs(runs, old.goal)};
  auto [rows, left_out] = judge_paired(runs, policy);
  add_causes(rows, {{runs.baseline.header.id, runs.baseline.details},
                    {runs.candidate.header.id, runs.candidate.details}});
  result.cases = std::move(rows);
  result.platforms.front().left_out = std::move(left_out);
  const commit_chain chain = builds_commits ? chain_from(*here.git, source.commit) : commit_chain{};
  for (case_verdict& row : result.cases)
    aim_step(row, {true, true, source.commit, builds_commits ? &chain : nullptr});
  // Cases that a filter left out may be the ones that report a counter.
  if (result.platforms.front().left_out.empty()) {
    add_unmatched_gates(result, policy, database::open_for_reading(here.database_path).series());
  }
  if (builds_commits && old.commit == source.commit && !runs.candidate.header.dirty)
    result.obstacles.push_back({obstacle_kind::same_commit});
  if (request.baseline.python && ran_same_code(runs.baseline.details, runs.candidate.details)) {
    result.obstacles.push_back(
        {obstacle_kind::not_own_code,
         {},
         fmt::format("both sides used the same packages; {} must be of another environment, and a "
                     "script must find its interpreter on PATH",
                     *request.baseline.python)});
  }
  const std::string upgrade =
      builds_commits
          ? unmeasured_upgrade(working_tree{here}, runs, request.candidate ? source.commit : "")
          : "";
  if (!upgrade.empty()) result.obstacles.push_back({obstacle_kind::not_own_code, {}, upgrade});
  for (const std::filesystem::path& path : baseline.absent) {
    result.obstacles.push_back(
        {obstacle_kind::baseline_unbuildable,
         {},
         fmt::format("the build of {:.10} did not make {}, so its cases were not checked",
                     old.commit, path.lexically_relative(baseline.build->tree).string())});
  }
}

}  // namespace

comparison compare_in_pairs(const project& here, const ab_request& request) {
  if (!request.baseline.is_given()) {
    throw user_error("`ab` needs --baseline REF, --baseline-exe PATH or --baseline-python PATH");
  }
  check_paired_request(request.pairs, here.config);
  database::check_before_writing(here.database_path);
  const device target = requested_device(request.pairs.measure);
  const source_state source = candidate_source(here, request.candidate);

  comparison result{.requested_baseline = request.baseline.ref.value_or(""),
                    .candidate_commit = source.commit,
                    .typed = {here.database_flag, request.candidate, request.typed_threshold,
                              request.pairs.measure.executables, request.pairs.measure.arguments,
                              request.baseline.executables, request.pairs.measure.read, false,
                              request.baseline.python}};
  try {
    measure_ab(result, here, request, source, target);
  } catch (const unbuildable_error& failure) {
    result.obstacles.push_back({obstacle_kind::baseline_unbuildable, {}, failure.what()});
  } catch (const unchecked_error& doubt) {
    result.obstacles.push_back({obstacle_kind::not_own_code, {}, doubt.what()});
  }
  decide_outcome(result, request.policy.strict);
  return result;
}

}  // namespace perfcheck
