#include "app/workflows/paired/builds/requested_sides.hpp"

#include <fmt/format.h>

#include "baselines/history/named_commit.hpp"
#include "baselines/store/database.hpp"

namespace perfcheck {
namespace {

// A filter sees a renamed case under another name on each side. The candidate's name decides.
void select_as_the_candidate_does(const side_maker& sides, built_side& baseline,
                                  const suite& candidate, const gate_policy& policy) {
  const rename_table renames = renames_between(baseline.cases, candidate, policy);
  if (renames.empty() || candidate.selection.filter.empty()) return;
  std::set<std::string> names = selected_names(baseline.cases, renames);
  const auto current = current_names(candidate, renames);
  for (const std::string& name : candidate.unselected) names.erase(current.at(name));
  names.merge(selected_names(candidate, renames));

  std::vector<benchmark_program> programs;
  for (const suite_program& each : baseline.cases.programs) programs.push_back(each.program);
  baseline.cases = sides.discover(programs, "");
  keep_only_cases(baseline, names, renames);
}

}  // namespace

std::string commit_to_build(const project& here, const std::string& ref) {
  if (!here.git) {
    throw user_error(fmt::format("cannot build '{}': this folder is in no git repository", ref));
  }
  const database results = database::open_for_reading(here.database_path);
  if (const auto commit = here.git->resolve(pinned_commit({results, here.git}, ref).value_or(ref)))
    return *commit;
  throw user_error(fmt::format(
      "'{}' names no pinned baseline and no commit of this repository{}", ref,
      here.git->is_shallow() ? "; the clone is shallow, so try `git fetch --unshallow`" : ""));
}

source_state candidate_source(const project& here, const std::optional<std::string>& ref) {
  return ref ? source_state{.commit = commit_to_build(here, *ref)} : read_source_state(here);
}

built_side side_of_candidate(const project& here, side_maker& sides,
                             const std::optional<std::string>& ref, const std::string& baseline,
                             const project_config& question) {
  if (!ref) return sides.of_working_tree(question, baseline);
  try {
    return sides.of_commit(commit_to_build(here, *ref), question);
  } catch (const unbuildable_error& failure) {
    throw user_error(failure.what());  // an error, unlike a baseline that does not build
  }
}

requested_baseline resolve_baseline(const project& here, const baseline_request& request,
                                    const source_state& candidate) {
  if (request.python && (request.ref || !request.executables.empty()))
    throw user_error(
        "--baseline-python runs this code on both sides, so it takes no other baseline");
  if (!request.ref) {
    if (request.merge_base) throw user_error("--merge-base needs --baseline REF");
    return {.goal = baseline_goal::executables};
  }
  const std::string& ref = *request.ref;
  const std::string tip = commit_to_build(here, ref);
  const bool branch = request.executables.empty() && here.git->is_branch(ref);
  if (!request.merge_base && !branch) return {tip};

  const auto base = here.git->merge_base(tip, candidate.commit);
  if (!base) {
    throw unbuildable_error(
        here.git->is_shallow()
            ? fmt::format(
                  "this shallow clone hides the merge base with {}; run `git fetch --unshallow`",
                  ref)
            : fmt::format("{} and the candidate have no commit in common", ref));
  }
  // A candidate that the branch has left behind would otherwise be compared with itself.
  const bool overtaken = *base == candidate.commit && !candidate.dirty && !request.merge_base;
  if (*base == tip || overtaken) return {tip};
  return {*base, baseline_goal::merge_base};
}

built_side side_of_baseline(side_maker& sides, const baseline_request& request,
                            const std::string& commit, const built_side& candidate,
                            const gate_policy& policy) {
  built_side side = request.python ? sides.under_python(*request.python, candidate)
                    : request.executables.empty()
                        ? sides.of_commit(commit, candidate.asked)
                        : sides.of_executables(request.executables, candidate);
  side.source.commit = commit;
  refuse_failed_commands(side, candidate.cases);
  select_as_the_candidate_does(sides, side, candidate.cases, policy);
  return side;
}

}  // namespace perfcheck
