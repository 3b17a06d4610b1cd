#include "app/workflows/paired/ab.hpp"

#include <fmt/format.h>

#include "app/project/policy_source.hpp"
#include "baselines/record/shell_word.hpp"
#include "baselines/store/database.hpp"
#include "baselines/verdict/environment.hpp"
#include "baselines/verdict/outcome.hpp"
#include "baselines/verdict/paired.hpp"

namespace perfcheck {
namespace {

platform_comparison platform_of_pairs(const paired_runs& runs, const std::string& choice) {
  platform_comparison platform{
      .gpu = runs.candidate.header.gpu,
      .baseline = runs.baseline.header,
      .candidate = runs.candidate.header,
      .baseline_choice = choice + ", measured in pairs with the candidate"};
  describe_environments(platform, runs.baseline.details, runs.candidate.details);
  if (!runs.disturbance().empty()) {
    platform.obstacles.push_back(
        {"disturbed", "the measurement was disturbed: " + runs.disturbance(), "perfcheck doctor"});
  }
  return platform;
}

// The verdicts' commands assume the working tree and the benchmarks of perfcheck.toml.
void aim_next_step(std::string& step, const ab_request& request, const std::string& baseline_commit,
                   const std::string& candidate_commit) {
  const bool bisects = step.starts_with("perfcheck bisect ");
  if (bisects && baseline_commit == candidate_commit) return step.clear();
  if (!bisects && !step.starts_with("perfcheck ab ") && !step.starts_with("perfcheck profile "))
    return;
  if (request.candidate) {
    step += fmt::format(" {} {:.10}", bisects ? "--bad" : "--candidate", candidate_commit);
  }
  const measure_request& measure = request.pairs.measure;
  for (const std::string& executable : measure.executables) step += " " + shell_word(executable);
  if (!measure.arguments.empty()) step += " --";
  for (const std::string& argument : measure.arguments) step += " " + shell_word(argument);
}

void measure_ab(comparison& result, const project& here, const ab_request& request,
                const source_state& source, const device& target) {
  const requested_baseline old = resolve_baseline(here, request.baseline, source);
  gate_policy policy = request.policy;
  if (old.commit != unspecified_key) {
    result.baseline_commit = old.commit;
    result.policy_changes = policy_changes_since(here, old.commit);
    policy = without_spent_acceptances(here, policy, old.commit);
  } else if (source.commit != unspecified_key) {
    policy = without_spent_acceptances(here, policy, source.commit);
  }

  const built_side candidate =
      side_of_candidate(here, request.candidate, request.pairs.measure, target);
  const built_side baseline = side_of_baseline(here, request.baseline, old.commit, candidate,
                                               request.pairs.measure, target, policy);
  if (candidate.cases.cases.empty() && baseline.cases.cases.empty()) {
    const std::string& filter = request.pairs.measure.filter;
    throw user_error(fmt::format("neither side has a case for {}{}", target.model,
                                 filter.empty() ? "" : " that matches '" + filter + "'"));
  }

  const paired_runs runs =
      measure_pairs(here, baseline, candidate, target, request.pairs, {policy});
  result.cases = judge_paired(runs.baseline, runs.candidate, policy);
  for (case_verdict& row : result.cases)
    aim_next_step(row.next_step, request, old.commit, source.commit);
  result.platforms = {platform_of_pairs(runs, old.choice)};
  if (request.baseline.executables.empty() && old.commit == source.commit && !source.dirty) {
    result.notes.emplace_back(
        "both sides are the same commit, so this shows only noise; for its parent, pass --baseline "
        "HEAD~1");
  }
}

}  // namespace

comparison compare_in_pairs(const project& here, const ab_request& request) {
  if (!request.baseline.is_given()) {
    throw user_error("`ab` needs --baseline REF or --baseline-exe PATH");
  }
  check_paired_request(request.pairs, here.config);
  database::check_before_writing(here.database_path);
  const device target = requested_device(request.pairs.measure);
  const source_state source = candidate_source(here, request.candidate);

  comparison result{.requested_baseline = request.baseline.ref.value_or(""),
                    .candidate_commit = source.commit};
  try {
    measure_ab(result, here, request, source, target);
  } catch (const unbuildable_error& failure) {
    result.obstacles.push_back({"no_baseline", failure.what(), ""});
  }
  decide_outcome(result, request.policy.strict);
  return result;
}

}  // namespace perfcheck
