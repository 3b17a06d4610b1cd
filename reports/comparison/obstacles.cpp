#include "reports/comparison/obstacles.hpp"

#include <fmt/format.h>

#include "reports/comparison/commands.hpp"
#include "reports/text/units.hpp"

namespace perfcheck {
namespace {

std::string age_in_words(timestamp_us age) {
  const double hours = static_cast<double>(age) / (3600.0 * microseconds_per_second);
  if (hours >= 72) return fmt::format("{:.0f} days", hours / 24);
  return hours >= 1 ? fmt::format("{:.3g} h", hours) : fmt::format("{:.3g} min", hours * 60);
}

std::pair<const char*, std::string> hidden_by_shallow_clone(const std::string& what) {
  return {"shallow_clone",
          fmt::format("this is a shallow clone, which hides {}; fetch the whole history (in GitHub "
                      "Actions `fetch-depth: 0`, in GitLab `GIT_DEPTH: 0`)",
                      what)};
}

std::string lost_shards(const obstacle& each) {
  return fmt::format(
      "shard{} {}{} of {}{}", each.count > 1 ? "s" : "", fmt::join(each.names, ", "),
      each.count > std::ssize(each.names) ? " and more" : "", each.total,
      each.total > most_shards ? fmt::format(" (the limit is {})", most_shards) : "");
}

std::string open_cases(const obstacle& each) {
  const std::int64_t unnamed = each.count - std::ssize(each.names);
  return fmt::format("{}{}", fmt::join(each.names, ", "),
                     unnamed > 0 ? fmt::format(" and {} more", unnamed) : "");
}

std::pair<const char*, std::string> code_and_message(const obstacle& each, const std::string& ref) {
  const std::string cases = counted(static_cast<std::size_t>(each.count), "case");
  const std::string models = fmt::to_string(fmt::join(each.names, " and "));
  using enum obstacle_kind;
  switch (each.kind) {
    case nothing_stored: return {"no_candidate", "no candidate: no usable run is stored"};
    case commit_not_measured:
    case older_commit_judged:
      return {
          "no_candidate",
          fmt::format("no candidate: no usable run is stored for commit {}{}",
                      short_commit(each.subject),
                      each.kind == commit_not_measured
                          ? ""
                          : "; these verdicts are those of the nearest commit that was measured")};
    case model_not_measured:
      return {"no_candidate", fmt::format("the candidate has no results on '{}', only on {}",
                                          each.subject, models)};
    case first_run:
      return {
          "no_baseline",
          "no baseline: nothing earlier is stored for this branch, so this run starts its history"};
    case baseline_not_measured:
      return {
          "no_baseline",
          fmt::format(
              "no baseline: no usable run is stored for {}, where the candidate left it or before",
              ref)};
    case unknown_baseline:
      return {"no_baseline", fmt::format("no run is stored under the branch or commit '{}'", ref)};
    case baseline_unbuildable: return {"no_baseline", each.subject};
    case not_own_code: return {"not_own_code", each.subject};
    case unwatched:
      return {"unwatched",
              "perfcheck could not watch which files the programs read, so both sides may have run "
              "the same code; allow ptrace (in Docker, --cap-add=SYS_PTRACE), and run it outside "
              "any debugger or sanitizer"};
    case same_commit:
      return {"same_commit",
              "both sides are the same commit, so this shows only noise; for its parent, pass "
              "--baseline HEAD~1"};
    case unmeasured_changes:
      return {"unmeasured_changes",
              fmt::format("the working tree has changes that no run measured, such as to {}; "
                          "`--candidate HEAD` judges the commit without them",
                          each.subject)};
    case other_gpu_only:
      return {"other_gpu_only",
              fmt::format("no baseline on {}: there are results only from {}, and models are not "
                          "compared with each other; measure the baseline on this one",
                          each.subject, models)};
    case no_merge_base: return {"no_merge_base", "the candidate shares no history with " + ref};
    case hidden_ref: return hidden_by_shallow_clone(ref);
    case hidden_merge_base: return hidden_by_shallow_clone("the merge base with " + ref);
    case hidden_runs: return hidden_by_shallow_clone("any earlier commit that was measured");
    case ambiguous_order:
      return {"ambiguous_order",
              "two runs have the same date, and git does not order them, so either could be the "
              "baseline; import them with --date or --commit"};
    case stale:
      return {"stale",
              fmt::format("the candidate is stale: it was measured {} ago, and the limit is {}",
                          age_in_words(each.count), age_in_words(each.total))};
    case unfinished: return {"unfinished", "the candidate's run did not finish"};
    case disturbed: return {"disturbed", "the candidate's run was disturbed: " + each.subject};
    case lost_shard: return {"lost_shard", "no results from " + lost_shards(each)};
    case repeated_shard:
      return {"repeated_shard", fmt::format("a shard was repeated, and {} did not follow; hand in "
                                            "the rest of that job, or exclude run {:.12}",
                                            lost_shards(each), each.subject)};
    case unlike_shards:
      return {"unlike_shards",
              "the shards did not split the cases by the same shard-times.tsv, so some may be in "
              "none; run all the shards again"};
    case expected_gpu:
      return {"expected_gpu",
              fmt::format("perfcheck.toml expects results from {}, and the candidate has none",
                          each.subject)};
    case open_on_absent_gpu:
      return {"open_on_absent_gpu",
              fmt::format("the candidate has no results on {0}, where {1} did not pass when it "
                          "last ran; measure there again, or retire the model with a [[remove]] "
                          "entry of case = \"*\" and gpu = \"{0}\"",
                          each.subject, open_cases(each))};
    case open_under_edits:
      return {"open_under_edits",
              fmt::format("{} did not pass on {} before the uncommitted changes, and still would "
                          "not; `--baseline HEAD` judges those changes alone, and `--as-committed` "
                          "the whole branch, as it should if the build makes them",
                          open_cases(each), ref)};
    case unmatched_gate:
      return {"unmatched_gate",
              fmt::format("perfcheck.toml gates the counter '{}', which no case{} reports{}",
                          each.subject, models == "*" ? "" : " that matches '" + models + "'",
                          case_metric{each.subject}.is_footprint_counter()
                              ? "; only a GPU case that links perfcheck or is traced has it, so "
                                "mend or delete the entry"
                              : "")};
    case unexplained_slowdown:
      return {"unexplained_slowdown",
              fmt::format("{} look{} slower, and the cause may be something other than the code",
                          cases, each.count == 1 ? "s" : "")};
    case hidden_problem:
      return {"hidden_problem", cases + " could not be checked, and may still be slower or broken"};
    case too_many_inconclusive:
      return {
          "too_many_inconclusive",
          fmt::format("the evidence is inconclusive for {} of {} cases", each.count, each.total)};
    case left_out:
      return {"left_out",
              fmt::format("a filter left {} out, which `strict` does not allow", cases)};
    case nothing_compared: break;
  }
  return {"nothing_compared", "no case has a result on both sides"};
}

std::string goal_in_words(const comparison& result, baseline_goal goal) {
  const std::string& ref = result.requested_baseline;
  switch (goal) {
    case baseline_goal::agreed_level: return "the agreed level on " + ref;
    case baseline_goal::merge_base: return "the merge base with " + ref;
    case baseline_goal::newest_stored: return "the newest level stored for " + ref;
    case baseline_goal::executables:
      return result.typed.baseline_python.value_or(
          fmt::to_string(fmt::join(result.typed.baseline_executables, ", ")));
    case baseline_goal::named_commit: break;
  }
  return "the level at " + ref;
}

}  // namespace

worded_obstacle in_words(const comparison& result, const obstacle& hindrance) {
  auto [code, message] = code_and_message(hindrance, result.requested_baseline);
  return {code, std::move(message), command_for(result, hindrance)};
}

std::vector<worded_obstacle> obstacles_of(const comparison& result) {
  std::vector<worded_obstacle> all;
  all.reserve(result.obstacles.size());
  for (const obstacle& each : result.obstacles) all.push_back(in_words(result, each));
  for (const platform_comparison& platform : result.platforms) {
    for (const obstacle& each : platform.obstacles) {
      std::string& message = all.emplace_back(in_words(result, each)).message;
      if (result.platforms.size() > 1 && each.kind != obstacle_kind::other_gpu_only)
        message.insert(0, platform.gpu + ": ");
    }
  }
  return all;
}

std::string baseline_choice_text(const comparison& result, const platform_comparison& platform) {
  if (!platform.baseline) return "";
  const baseline_choice& choice = platform.choice;
  std::string goal = goal_in_words(result, choice.goal);
  if (choice.in_pairs) return goal + ", measured in pairs with the candidate";
  if (choice.is_candidates_commit) return "an earlier run of the same commit";
  const std::string steps = choice.commits_back ? counted(*choice.commits_back, "commit") : "";
  if (choice.goal == baseline_goal::agreed_level && choice.commits_back)
    return fmt::format("{}, {} before the candidate", goal, steps);
  if (choice.unmeasured_commit.empty()) return goal;
  return fmt::format("asked for {} ({}), which was not measured; this is {} earlier", goal,
                     short_commit(choice.unmeasured_commit), steps.empty() ? "from" : steps);
}

}  // namespace perfcheck
