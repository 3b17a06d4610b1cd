#include "baselines/verdict/gate/paired_rows.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "baselines/record/footprint_record.hpp"
#include "baselines/record/inputs.hpp"
#include "baselines/record/printed_values.hpp"
#include "baselines/record/summaries.hpp"
#include "baselines/verdict/gate/decision.hpp"
#include "baselines/verdict/gate/method_rules.hpp"
#include "baselines/verdict/gate/policy_rules.hpp"
#include "baselines/verdict/gate/presence.hpp"
#include "baselines/verdict/levels/acceptance.hpp"

namespace perfcheck {
namespace {

side_status status_of(const case_result* side) {
  return side != nullptr ? side_status{side->status} : std::nullopt;
}

evidence evidence_of(const paired_row& row, const series_rule& rule) {
  const double baseline_score = rule.scale.score_of(row.found.baseline_value);
  return paired_evidence(
      row.found.change, row.found.pairs,
      least_change_for(rule, row.baseline->kind, baseline_score, row.baseline->batch));
}

void judge_pairs_of(case_verdict& verdict, const paired_row& row, const paired_runs& runs,
                    const gate_policy& policy, const series_rule& rule) {
  series_finding finding{.found = evidence_of(row, rule), .slowdown = row.found.change.difference};
  finding.is_implausible_gain =
      row.has_like_workloads() && is_implausible_gain(finding.found, rule);
  finding.is_unlinked = !row.has_like_workloads() || finding.is_implausible_gain;
  if (!row.is_timed_alike() || finding.is_unlinked) {
    finding.found.code = {};
    finding.found.cause = other_cause::setup;
  }
  finding.assessed = assess(finding.found, rule);
  std::vector<allowance> waiting;
  for (std::size_t i = 0; i < policy.acceptances.size(); ++i) {
    const acceptance& each = policy.acceptances[i];
    if (applies_to(each, row.subject) ||
        applies_to(each, {row.baseline->name, row.subject.gpu, row.subject.metric}))
      waiting.push_back({rule.scale.difference_of(each.size), i});
  }
  spend(waiting, 0, finding);
  verdict.baseline_value = row.found.baseline_value;
  verdict.candidate_value = row.found.candidate_value;
  verdict.reason.pairs = row.found.pairs;
  if (row.baseline->kind != row.candidate->kind) verdict.reason.former_kind = row.baseline->kind;
  weigh_printed_values(verdict, finding, *row.baseline, *row.candidate);
  weigh_traced_values(verdict, finding, {*row.baseline, runs.baseline.cases},
                      {*row.candidate, runs.candidate.cases}, policy);
  decide(verdict, finding, rule.scale, policy);
  diagnose(verdict, *row.baseline, *row.candidate);
}

void judge_same_code(case_verdict& verdict, const paired_row& row, const metric_scale& scale) {
  verdict.verdict = verdict_kind::unchanged;
  verdict.reason.code = reason_code::same_code;
  verdict.reason.pairs = row.found.pairs;
  verdict.baseline_value = row.found.baseline_value;
  verdict.candidate_value = row.found.candidate_value;
  verdict.change = scale.change_of(row.found.change.difference);
}

void judge_without_pairs(case_verdict& verdict, const paired_row& row, const gate_policy& policy) {
  for (const auto& [side, value] : {std::pair{row.baseline, &verdict.baseline_value},
                                    std::pair{row.candidate, &verdict.candidate_value}}) {
    if (side == nullptr || !row.subject.metric.is_time()) continue;
    if (side->status == case_status::ok) *value = level_ns(*side);
    if (side->status != case_status::ok) verdict.reason.quoted = side->message;
  }
  const bool lost_counter = !row.subject.metric.is_time();
  judge_presence(verdict, status_of(row.baseline),
                 lost_counter ? std::nullopt : status_of(row.candidate), policy);
}

bool reports_itself(const case_result& side, case_metric counter) {
  return std::ranges::any_of(side.rounds, [&](const round_result& round) {
    return round.counters.contains(counter.text());
  });
}

std::set<case_metric> counters_of(const paired_row& row) {
  std::set<case_metric> names;
  for (const auto& [name, value] : row.baseline->rounds.front().counters) names.emplace(name);
  for (const case_metric name : footprint_counters) {
    const auto has_it = [&](const case_result* side) {
      return side->footprint && footprint_counter(*side->footprint, name) &&
             !reports_itself(*side, name);
    };
    if (has_it(row.baseline) && has_it(row.candidate)) names.emplace(name);
  }
  return names;
}

rename_table renames_of(const paired_runs& runs, const gate_policy& policy) {
  return rename_table{policy.renames,
                      {runs.baseline.details.tests, runs.candidate.details.tests},
                      {kernels_among(runs.baseline.cases), kernels_among(runs.candidate.cases)}};
}

void add_position_rows(std::vector<paired_row>& rows, paired_row row) {
  if (!row.is_timed_alike() || !row.has_like_workloads()) return;
  std::set<case_metric> positions = positions_of(*row.baseline);
  positions.merge(positions_of(*row.candidate));
  for (const case_metric position : positions) {
    if (!is_worth_judging(position, *row.baseline, *row.candidate)) continue;
    row.subject.metric = position;
    row.found = weigh_pairs(*row.baseline, *row.candidate, position, {});
    rows.push_back(row);
  }
}

}  // namespace

bool paired_row::both_are(case_status status) const {
  return status_of(baseline) == status && status_of(candidate) == status;
}

bool paired_row::is_timed_alike() const {
  return (!subject.metric.is_time() && !is_elapsed(subject.metric, candidate->method)) ||
         (baseline->method == candidate->method && baseline->cache == candidate->cache);
}

bool paired_row::has_like_workloads() const {
  return baseline == nullptr || candidate == nullptr ||
         are_like_workloads(workload_of_metric(*baseline, subject.metric),
                            workload_of_metric(*candidate, subject.metric));
}

std::vector<paired_row> pair_rows(const paired_runs& runs, const gate_policy& policy,
                                  const rename_table& renames) {
  std::map<std::string, paired_row> by_name;
  for (const auto& [run, side] : {std::pair{&runs.baseline, &paired_row::baseline},
                                  std::pair{&runs.candidate, &paired_row::candidate}}) {
    const auto names = renames.current_names(*run);
    for (const case_result& each : run->cases) by_name[names.at(each.name)].*side = &each;
  }
  std::vector<paired_row> rows;
  for (auto& [name, row] : by_name) {
    row.subject = {name, runs.candidate.header.gpu, time_metric, renames.other_name(name)};
    if (row.both_are(case_status::ok))
      row.found = weigh_pairs(*row.baseline, *row.candidate, time_metric, {});
    rows.push_back(row);
    if (row.found.pairs == 0) continue;
    add_position_rows(rows, row);
    for (const case_metric counter : counters_of(row)) {
      row.subject.metric = counter;
      const bool is_lost =
          reports_itself(*row.baseline, counter) && !reports_itself(*row.candidate, counter);
      const bool is_gated = is_elapsed(counter, row.baseline->method)
                                ? !is_lost
                                : counter_for(policy, row.subject) != nullptr;
      if (counter.is_position() || !is_gated) continue;
      row.found = is_lost ? paired_estimate{}
                          : weigh_pairs(*row.baseline, *row.candidate, counter,
                                        scale_for(policy, row.subject));
      rows.push_back(row);
    }
  }
  return rows;
}

std::size_t suite_size_of(const std::vector<paired_row>& rows) {
  return std::ranges::count_if(
      rows, [](const paired_row& row) { return !row.subject.metric.is_footprint_counter(); });
}

void set_footprints(case_verdict& verdict, const paired_row& row) {
  for (const auto& [side, footprint] : {std::pair{row.baseline, &verdict.baseline_footprint},
                                        std::pair{row.candidate, &verdict.candidate_footprint}}) {
    if (side != nullptr && side->footprint)
      *footprint = std::make_shared<const case_footprint>(*side->footprint);
  }
}

judged_rows judge_paired(const paired_runs& runs, const gate_policy& policy) {
  const rename_table renames = renames_of(runs, policy);
  const std::vector<paired_row> rows = pair_rows(runs, policy, renames);

  const run_header& header = runs.candidate.header;
  const std::size_t suite_size = suite_size_of(rows);
  judged_rows judged;
  for (const paired_row& row : rows) {
    const case_result& side = *(row.candidate != nullptr ? row.candidate : row.baseline);
    case_verdict& verdict =
        judged.rows.emplace_back(case_verdict{.name = row.subject.name,
                                              .metric = row.subject.metric,
                                              .gpu = header.gpu,
                                              .driver = header.driver,
                                              .card = header.card,
                                              .kind = side.kind,
                                              .method = side.method,
                                              .baseline_commit = runs.baseline.header.commit,
                                              .baseline_run = runs.baseline.header.id,
                                              .candidate_run = header.id,
                                              .paired = true});
    set_footprints(verdict, row);
    if (row.found.pairs > 0 && runs.same_code.contains(row.subject.name)) {
      judge_same_code(verdict, row, scale_for(policy, row.subject));
    } else if (row.found.pairs > 0) {
      judge_pairs_of(verdict, row, runs, policy,
                     rule_for(policy, row.subject, suite_size, side.method));
      verdict.reason.has_older_library =
          !row.is_timed_alike() && side.method.is_other_version_of(row.baseline->method);
    } else {
      judge_without_pairs(verdict, row, policy);
    }
  }
  drop_quiet_positions(judged.rows);
  judge_absences(judged.rows);
  add_unchecked_counters(judged.rows, policy);
  coverage meant;
  meant.add_run(runs.candidate, renames);
  judged.left_out = without_removed(meant.filtered_cases(), header.gpu, policy);
  return judged;
}

std::set<std::string> agreeing_cases(const paired_runs& runs, const gate_policy& policy,
                                     std::set<std::string> names) {
  for (const paired_row& row : pair_rows(runs, policy, renames_of(runs, policy))) {
    const auto agrees = [&] {
      const timing_method method = row.candidate->method;
      // One pair of these says nothing.
      if (is_host_time(row.subject.metric, method) ||
          is_small_kernel(*row.baseline, *row.candidate, policy))
        return true;
      const series_rule rule = rule_for(policy, row.subject, 1, method);
      const double noise = rule.is_time ? std::log1p(constants::slowdown_never_missed) : 0;
      return std::abs(row.found.change.difference) <=
             std::max(noise, evidence_of(row, rule).least_change);
    };
    if (row.found.pairs == 0 || !row.is_timed_alike() || !row.has_like_workloads() || !agrees())
      names.erase(row.subject.name);
  }
  return names;
}

std::vector<undecided_case> undecided_cases(const paired_runs& runs, const gate_policy& policy,
                                            const std::map<std::string, double>& suspected,
                                            std::optional<case_metric> only_metric) {
  const std::vector<paired_row> rows = pair_rows(runs, policy, renames_of(runs, policy));

  const std::size_t suite_size = suite_size_of(rows);
  std::vector<undecided_case> undecided;
  for (const paired_row& row : rows) {
    if (row.found.pairs == 0 || !row.has_like_workloads() ||
        (only_metric && row.subject.metric != *only_metric) ||
        is_small_kernel(*row.baseline, *row.candidate, policy))
      continue;
    const series_rule rule = rule_for(policy, row.subject, suite_size, row.candidate->method);
    const evidence found = evidence_of(row, rule);
    scrutiny asked{.has_same_footprint = row.baseline->footprint &&
                                         row.baseline->footprint == row.candidate->footprint};
    if (suspected.contains(row.subject.name))
      asked.suspected = std::max(found.least_change, std::log1p(suspected.at(row.subject.name)));
    if (is_settled(found, rule, asked)) continue;
    undecided.push_back(
        {row.subject.name, assess(found, rule).leans_slower, pairs_to_settle(found, rule, asked)});
  }
  return undecided;
}

}  // namespace perfcheck
