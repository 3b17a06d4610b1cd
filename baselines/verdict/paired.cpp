#include "baselines/verdict/paired.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "baselines/record/shell_word.hpp"
#include "baselines/record/summaries.hpp"
#include "baselines/verdict/advice.hpp"
#include "baselines/verdict/paired_rows.hpp"

namespace perfcheck {
namespace {

constexpr double reported_tail = 0.025;

void give_paired_verdict(case_verdict& result, verdict_kind verdict, std::string code,
                         std::string reason) {
  result.verdict = verdict;
  result.reason_code = std::move(code);
  result.reason = std::move(reason);
}

const char* host_flag_for(const case_verdict& row) {
  return row.driver == host_driver ? " --device host" : "";
}

bool side_is(const case_result* side, case_status status) {
  return side != nullptr && side->status == status;
}

void judge_absent_candidate(case_verdict& result, const paired_row& row,
                            const gate_policy& policy) {
  const std::string fate =
      row.candidate == nullptr ? "it is gone" : "it is skipped: " + row.candidate->message;
  if (!side_is(row.baseline, case_status::ok)) {
    give_paired_verdict(result, verdict_kind::skipped, "skipped", fate);
  } else if (removal_for(policy, row.subject) != nullptr) {
    give_paired_verdict(result, verdict_kind::skipped, "removed", "its removal is recorded");
  } else {
    give_paired_verdict(result, verdict_kind::missing, "missing",
                        "the baseline runs it, but " + fate);
    result.config_lines = removal_or_rename_lines(result.name, "");
  }
}

// A case that lacks a good result on one side or both.
void judge_without_pairs(case_verdict& result, const paired_row& row, const gate_policy& policy) {
  if (side_is(row.baseline, case_status::ok)) result.baseline_value = level_ns(*row.baseline);
  const bool baseline_failed = side_is(row.baseline, case_status::failed);
  if (side_is(row.candidate, case_status::ok)) {
    result.candidate_value = level_ns(*row.candidate);
    if (baseline_failed) {
      // It may lack only a file that git does not track, so this is no new case but an unchecked
      // one.
      give_paired_verdict(result, verdict_kind::inconclusive, "baseline_failed",
                          "it fails on the baseline only: " + row.baseline->message);
      result.next_step = "perfcheck ab --baseline REF --filter " +
                         shell_word(exact_filter(result.name)) + host_flag_for(result);
    } else {
      give_paired_verdict(result, verdict_kind::added, "new", "the baseline does not run it");
    }
  } else if (side_is(row.candidate, case_status::failed)) {
    const std::string& message = row.candidate->message;
    if (baseline_failed) {
      give_paired_verdict(result, verdict_kind::inconclusive, "failed_on_both_sides",
                          "it fails on the baseline too: " + message);
    } else {
      give_paired_verdict(result, verdict_kind::failed, "failed", message);
    }
    result.next_step = "perfcheck run --filter " + shell_word(exact_filter(row.candidate->name)) +
                       host_flag_for(result);
  } else {
    judge_absent_candidate(result, row, policy);
  }
}

void judge_paired_slowdown(case_verdict& result, const paired_row& row, const gate_policy& policy) {
  const acceptance* accepted = acceptance_for(policy, row.subject);
  const double allowed = accepted_in_all(policy, row.subject);
  const double slack = std::max(row.question.threshold, *result.change - result.interval->low);
  if (accepted != nullptr && *result.change <= allowed + slack) {
    give_paired_verdict(result, verdict_kind::accepted, "accepted", accepted->reason);
    return;
  }
  give_paired_verdict(result, verdict_kind::regressed, "paired_slower",
                      fmt::format("worse over {} pairs of rounds", row.evidence.pairs));
  if (accepted != nullptr) {
    result.reason += fmt::format(", by more than the {:g}% accepted", allowed * 100);
  }
  result.accept_step = accept_command(result);
  if (result.baseline_commit == unspecified_key) return;
  // Only the library's GPU cases have kernels inside ranges to profile.
  const bool has_kernels =
      row.candidate->method == methods::events || row.candidate->method == methods::graph;
  result.next_step =
      fmt::format("perfcheck {} {} {} {}{}", has_kernels ? "profile" : "bisect",
                  shell_word(result.name), has_kernels ? "--baseline" : "--good",
                  shell_word(result.baseline_commit.substr(0, 10)), host_flag_for(result));
}

void judge_by_pairs(case_verdict& result, const paired_row& row, const gate_policy& policy) {
  const int pairs = row.evidence.pairs;
  const paired_finding finding = find_change(row.evidence, row.question);
  // A case that looked the same stopped early, and would have gone on had it not.
  if (pairs >= fewest_pairs_for_a_change && finding != paired_finding::same) {
    result.margin = paired_margin(row.evidence, row.question);
  }
  switch (finding) {
    case paired_finding::slower: return judge_paired_slowdown(result, row, policy);
    case paired_finding::faster:
      return give_paired_verdict(result, verdict_kind::improved, "paired_faster",
                                 fmt::format("better over {} pairs of rounds", pairs));
    case paired_finding::same:
      return give_paired_verdict(result, verdict_kind::unchanged, "paired_same",
                                 fmt::format("no slowdown over {} pairs of rounds", pairs));
    case paired_finding::looks_slower:
      result.looks_slower = true;
      result.blocks_pass = result.interval->low > row.question.threshold;
      return give_paired_verdict(result, verdict_kind::inconclusive, "paired_looks_slower",
                                 fmt::format("looks worse, but {} pairs cannot prove it", pairs));
    case paired_finding::unclear:
      return give_paired_verdict(result, verdict_kind::inconclusive, "paired_too_noisy",
                                 fmt::format("too noisy to tell from {} pairs of rounds", pairs));
  }
}

bool timed_alike(const paired_row& row) {
  return row.baseline->method == row.candidate->method &&
         row.baseline->cache == row.candidate->cache;
}

void judge_paired_row(case_verdict& result, const paired_row& row, const gate_policy& policy) {
  if (row.counter_lost) {
    return give_paired_verdict(result, verdict_kind::missing, "missing",
                               "the case no longer reports this counter");
  }
  if (row.evidence.pairs > 0) {
    result.baseline_value = row.baseline_value;
    result.candidate_value = row.candidate_value;
    result.change = row.evidence.change();
  }
  if (row.evidence.pairs > 1) result.interval = row.evidence.interval(reported_tail);
  judge_by_pairs(result, row, policy);

  if (result.metric == time_metric && !timed_alike(row) &&
      result.verdict != verdict_kind::accepted) {
    result.blocks_pass = result.verdict == verdict_kind::regressed || result.looks_slower;
    give_paired_verdict(result, verdict_kind::inconclusive, "method_changed",
                        fmt::format("timed as {} ({} cache) before, and as {} ({} cache) now",
                                    row.baseline->method, name_of(row.baseline->cache),
                                    row.candidate->method, name_of(row.candidate->cache)));
    result.next_step = result.accept_step.empty() ? "perfcheck run" : result.accept_step;
  } else if (result.verdict == verdict_kind::inconclusive) {
    result.next_step = longer_pairing_command(result);
  }
  if (row.baseline->kind != row.candidate->kind) {
    result.reason += fmt::format("; it was a {} case and is now a {} case",
                                 name_of(row.baseline->kind), name_of(row.candidate->kind));
  }
}

}  // namespace

std::string longer_pairing_command(const case_verdict& unsettled) {
  return fmt::format("perfcheck ab {} --filter {} --budget 10m{}",
                     unsettled.baseline_commit == unspecified_key
                         ? "--baseline-exe PATH"
                         : "--baseline " + shell_word(unsettled.baseline_commit.substr(0, 10)),
                     shell_word(exact_filter(unsettled.name)), host_flag_for(unsettled));
}

std::vector<case_verdict> judge_paired(const run_record& baseline, const run_record& candidate,
                                       const gate_policy& policy) {
  std::vector<case_verdict> verdicts;
  for (const paired_row& row : pair_rows(baseline, candidate, policy)) {
    case_verdict& result = verdicts.emplace_back(
        case_verdict{.name = row.subject.name,
                     .metric = row.subject.metric,
                     .gpu = candidate.header.gpu,
                     .driver = candidate.header.driver,
                     .card = candidate.header.card,
                     .kind = (row.candidate != nullptr ? row.candidate : row.baseline)->kind,
                     .baseline_commit = baseline.header.commit,
                     .baseline_run = baseline.header.id,
                     .candidate_run = candidate.header.id,
                     .paired = true});
    row.both_ran() ? judge_paired_row(result, row, policy)
                   : judge_without_pairs(result, row, policy);
  }
  return verdicts;
}

std::vector<undecided_case> undecided_cases(const run_record& baseline, const run_record& candidate,
                                            const gate_policy& policy,
                                            const std::map<std::string, double>& suspected) {
  std::vector<undecided_case> undecided;
  for (paired_row& row : pair_rows(baseline, candidate, policy)) {
    if (!row.both_ran() || row.counter_lost) continue;
    const auto suspicion = suspected.find(row.subject.name);
    if (suspicion != suspected.end()) row.question.suspected = suspicion->second;
    if (is_settled(row.evidence, row.question)) continue;
    undecided.push_back({row.subject.name,
                         find_change(row.evidence, row.question) == paired_finding::looks_slower,
                         pairs_to_settle(row.evidence, row.question)});
  }
  return undecided;
}

}  // namespace perfcheck
