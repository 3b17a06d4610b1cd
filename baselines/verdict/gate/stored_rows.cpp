#include "baselines/verdict/gate/stored_rows.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "baselines/record/inputs.hpp"
#include "baselines/record/summaries.hpp"
#include "baselines/verdict/gate/decision.hpp"
#include "baselines/verdict/gate/method_rules.hpp"
#include "baselines/verdict/gate/policy_rules.hpp"
#include "baselines/verdict/gate/presence.hpp"
#include "baselines/verdict/gate/series_table.hpp"
#include "baselines/verdict/gate/shards.hpp"
#include "baselines/verdict/levels/series_fit.hpp"

namespace perfcheck {
namespace {

// The series of one GPU model, read for one comparison.
struct planned_series {
  planned_series(const run_sequence& runs, const sequence_plan& parts, const gate_policy& rules)
      : sequence(runs), plan(parts), policy(rules), table(runs, rules) {
    table.read();
    table.set_suite(plan.candidate_start, plan.gpu_models);
  }

  series_finding finding_for(stored_series& series, std::size_t history_size) {
    series_question question = table.question_for(series, plan.arrivals);
    question.history_size = history_size;
    question.mode = plan.mode;
    return judge_candidate(question);
  }

  // As of its last result, and unless that was accepted.
  std::optional<series_finding> open_slowdown(stored_series& series, std::size_t history_size) {
    if (series.runs.size() < 2 || history_size == 0) return std::nullopt;
    series_finding finding = finding_for(series, std::min(history_size, series.runs.size() - 1));
    const bool is_open = finding.assessed.is_slow() || finding.is_unlinked;
    if (!is_open || finding.accepted_by) return std::nullopt;
    return finding;
  }

  void set_baseline(case_verdict& row, const observation& baseline) const {
    const run_header& header = sequence.headers[baseline.run];
    row.baseline_commit = header.commit;
    row.baseline_run = header.id;
    row.reason.baseline_driver = header.driver;
  }

  void set_beginning(case_verdict& row, const series_finding& finding) const {
    if (!finding.open) return;
    const run_header& first_bad = sequence.headers[finding.open->first_bad->run];
    row.began = {sequence.headers[finding.open->last_good->run].commit, first_bad.commit,
                 first_bad.date};
  }

  const run_sequence& sequence;
  const sequence_plan& plan;
  const gate_policy& policy;
  series_table table;
};

// Judges the stored series for which the candidate has no good result.
class absence_judge {
 public:
  explicit absence_judge(planned_series& stored);

  // None where the absence is no news. The first `history_size` runs are the baseline's.
  std::optional<case_verdict> without_result(case_verdict row, stored_series& series,
                                             std::size_t history_size);
  // The cases that were not measured and have no row, once all series are judged.
  std::vector<std::string> left_out() const;

 private:
  bool is_expected(const stored_series& series, std::size_t history_size) const;
  bool took_regression_along(case_verdict& row, stored_series& series, std::size_t history_size);
  void carry_over_last_state(case_verdict& row, stored_series& series, std::size_t history_size);

  planned_series& stored_;
  std::uint32_t newest_whole_;
  coverage coverage_;
  std::set<std::string> left_out_;
  std::map<std::string, std::string> messages_;  // of each case's newest result, by its name then
};

// The first run of the newest commit that was measured in full.
std::uint32_t newest_whole_commit(const run_sequence& sequence, std::uint32_t end) {
  const std::span runs{sequence.headers};
  while (end > 0) {
    std::uint32_t first = end - 1;
    while (first > 0 && runs[first - 1].commit == runs[first].commit &&
           (runs[first].commit != unspecified_key || runs[first].shard.count > 1))
      --first;
    for (std::uint32_t i = first; i < end; ++i) {
      const bool is_whole =
          runs[i].finished && runs[i].filter.empty() &&
          (runs[i].shard.count > 1 || sequence.details(i).unselected_cases.empty());
      if (is_whole && !shard_obstacle(runs.subspan(first, end - first))) return first;
    }
    end = first;
  }
  return 0;
}

absence_judge::absence_judge(planned_series& stored)
    : stored_(stored),
      newest_whole_(newest_whole_commit(stored.sequence, stored.plan.baseline_end)) {
  const auto own = std::span{stored.sequence.headers}.subspan(stored.plan.candidate_start);
  for (std::uint32_t run = stored.plan.candidate_start; run < stored.sequence.headers.size();
       ++run) {
    const run_record record = stored.sequence.summary(run);
    coverage_.add_run(record, stored.table.renames());
    for (const case_result& each : record.cases) messages_[each.name] = each.message;
  }
  if (!std::ranges::all_of(own.subspan(newest_batch(own).first), &run_header::finished))
    coverage_.note_incomplete(absence::cut_short);
  if (shard_obstacle(own)) coverage_.note_incomplete(absence::lost_shard);
  left_out_ = coverage_.filtered_cases();
}

std::vector<std::string> absence_judge::left_out() const {
  return without_removed(left_out_, stored_.sequence.headers.back().gpu, stored_.policy);
}

// On its own branch, the baseline has a case until its removal is recorded. A traced kernel needs
// no record.
bool absence_judge::is_expected(const stored_series& series, std::size_t history_size) const {
  if (history_size == 0) return false;
  return series.runs[history_size - 1].run >= newest_whole_ ||
         series.last_failure >= newest_whole_ ||
         (stored_.plan.mode == baseline_mode::agreed_level &&
          !stored_.sequence.keys[series.newest.series].method.is_of_a_kernel() &&
          removal_for(stored_.policy, series.subject) == nullptr);
}

// A case that was left out keeps the gate from passing if it did so when it was last seen.
void absence_judge::carry_over_last_state(case_verdict& row, stored_series& series,
                                          std::size_t history_size) {
  const bool is_own_branch = stored_.plan.mode == baseline_mode::agreed_level;
  if (!is_own_branch && series.newest_run < stored_.plan.baseline_end) return;
  if (series.newest.status != case_status::ok || series.newest_run < newest_whole_) {
    row.blocks_pass = true;
  } else if (const auto slowdown = stored_.open_slowdown(series, history_size)) {
    row.blocks_pass = true;
    stored_.set_beginning(row, *slowdown);
  }
}

// The kernels that took its place may have inherited what was open, and their sums may not show it.
bool absence_judge::took_regression_along(case_verdict& row, stored_series& series,
                                          std::size_t history_size) {
  if (!stored_.table.renames().kernels().was_replaced(row.name) ||
      stored_.plan.mode != baseline_mode::agreed_level ||
      coverage_.why_absent(row.name) != absence::gone ||
      removal_for(stored_.policy, series.subject) != nullptr)
    return false;
  const auto slowdown = stored_.open_slowdown(series, history_size);
  if (!slowdown || !slowdown->open) return false;
  const run_record last = stored_.sequence.summary(series.runs.back().run);
  const case_result& result =
      *find_case(last.cases, stored_.sequence.keys[series.runs.back().series].name);
  if (is_small_kernel(result, result, stored_.policy)) return false;
  row.reason.code = reason_code::kernel_replaced;
  row.blocks_pass = true;
  stored_.set_beginning(row, *slowdown);
  return true;
}

std::optional<case_verdict> absence_judge::without_result(case_verdict row, stored_series& series,
                                                          std::size_t history_size) {
  const bool case_ran = !row.candidate_run.empty();
  const bool is_time = row.metric.is_time();
  if (!case_ran && is_time && took_regression_along(row, series, history_size)) return row;
  side_status baseline;
  if (is_expected(series, history_size)) {
    const observation& last = series.runs[history_size - 1];
    stored_.set_baseline(row, last);
    row.baseline_value = series.scale.measured_of(last.score);
    row.baseline_footprint = stored_.sequence.footprint(series.footprint_in(last.run));
    row.paired = case_ran && series.newest.status == case_status::failed &&
                 series.failed_pairs.contains(
                     {series.newest_run, stored_.sequence.headers[last.run].commit});
    baseline = row.paired ? case_status::failed : case_status::ok;
  }
  side_status candidate;
  if (case_ran && is_time) {
    candidate =
        series.newest.status == case_status::skipped ? case_status::skipped : case_status::failed;
    row.reason.quoted = messages_[stored_.sequence.keys[series.newest.series].name];
  }
  if (!case_ran) row.reason.why_absent = coverage_.why_absent(row.name);
  // A case that has never passed has no baseline, but its failure stays open.
  if (!candidate && is_time && row.reason.why_absent == absence::left_out &&
      left_out_.contains(row.name) && series.newest.status == case_status::failed)
    baseline = case_status::ok;
  if (!baseline && !candidate) return std::nullopt;
  judge_presence(row, baseline, candidate, stored_.policy);
  if (case_ran || row.reason.why_absent != absence::left_out)
    return case_ran || is_time ? std::optional{row} : std::nullopt;

  row.blocks_pass = false;
  if (row.verdict == verdict_kind::inconclusive) carry_over_last_state(row, series, history_size);
  if (is_time) left_out_.insert(row.name);
  if (!row.blocks_pass) return std::nullopt;
  left_out_.erase(row.name);
  return row;
}

class row_judge {
 public:
  explicit row_judge(planned_series& stored) : stored_(stored), absences_(stored) {}

  judged_rows judge() {
    rows_.reserve(stored_.table.series().size());
    for (auto& [key, series] : stored_.table.series()) {
      if (auto row = judge(series)) rows_.push_back(std::move(*row));
    }
    diagnose_rows();
    drop_quiet_positions(rows_);
    judge_absences(rows_);
    add_unchecked_counters(rows_, stored_.policy);
    return {std::move(rows_), absences_.left_out()};
  }

 private:
  struct row_to_diagnose {
    std::size_t row;
    std::array<observation, 2> sides;  // the baseline first
    std::array<case_result, 2> results{};
  };

  std::optional<case_verdict> judge(stored_series& series) {
    const stored_series& time = stored_.table.series().at({series.subject.name, time_metric});
    const bool case_ran = time.newest_run >= stored_.plan.candidate_start;
    if (&time != &series && case_ran && time.newest.status != case_status::ok) return std::nullopt;

    const auto run = case_ran ? time.newest_run
                              : static_cast<std::uint32_t>(stored_.sequence.headers.size() - 1);
    const run_header& header = stored_.sequence.headers[run];
    case_verdict row{.name = series.subject.name,
                     .metric = series.subject.metric,
                     .gpu = header.gpu,
                     .driver = header.driver,
                     .card = header.card,
                     .kind = time.newest.kind,
                     .method = stored_.sequence.keys[time.newest.series].method,
                     .candidate_run = case_ran ? header.id : ""};
    std::erase_if(series.runs, [&](const observation& each) {
      if (each.run < stored_.plan.candidate_start || each.run == run) return false;
      return stored_.sequence.headers[each.run].dirty ||
             !stored_.sequence.headers[each.run].disturbance.empty();
    });
    const auto history_end = std::ranges::lower_bound(
        series.runs, stored_.plan.own_runs_serve && case_ran ? run : stored_.plan.baseline_end, {},
        &observation::run);
    const auto history_size = static_cast<std::size_t>(history_end - series.runs.begin());
    if (series.is_of_footprints && case_ran && series.newest_run != run) {
      if (row.method.has_footprint_counters()) return without_footprint(std::move(row));
      // A case that is now measured in a way that has none must not drop an open regression.
      const auto slowdown = stored_.open_slowdown(series, history_size);
      if (!slowdown) return std::nullopt;
      stored_.set_beginning(row, *slowdown);
      return without_footprint(std::move(row));
    }
    const bool has_result = case_ran && !series.runs.empty() && series.runs.back().run == run;
    if ((row.metric.is_position() || row.is_elapsed()) && case_ran && !has_result)
      return std::nullopt;
    if (!has_result) return absences_.without_result(std::move(row), series, history_size);

    row.candidate_value = series.newest.level;
    row.candidate_footprint = footprint_of(row, run);
    if (history_size == 0) {
      judge_presence(row, std::nullopt, case_status::ok, stored_.policy);
    } else {
      series_finding finding = stored_.finding_for(series, history_size);
      if (row.metric.is_position() && !is_worth_judging(row.metric, result_of(*finding.baseline),
                                                        result_of(series.runs.back())))
        return std::nullopt;
      compare_levels(row, series, finding);
    }
    const std::size_t trend_length = std::min(series.runs.size(), constants::noise_window);
    for (const observation& each : std::span{series.runs}.last(trend_length))
      row.trend.push_back(series.scale.measured_of(each.score));
    return row;
  }

  std::shared_ptr<const case_footprint> footprint_of(const case_verdict& row, std::uint32_t run) {
    return stored_.sequence.footprint(
        stored_.table.series().at({row.name, time_metric}).footprint_in(run));
  }

  void compare_levels(case_verdict& row, stored_series& series, series_finding& finding) {
    stored_.set_baseline(row, *finding.baseline);
    row.baseline_footprint = footprint_of(row, finding.baseline->run);
    if (finding.baseline->kind != row.kind && row.metric.is_time())
      row.reason.former_kind = finding.baseline->kind;
    const series_key& before = stored_.sequence.keys[finding.baseline->series];
    row.reason.is_timed_alike = before.method == row.method &&
                                before.cache == stored_.sequence.keys[series.newest.series].cache;
    row.reason.has_like_workload =
        are_like_workloads(before.workload, stored_.sequence.keys[series.newest.series].workload);
    if (finding.pairs != nullptr) row.reason.pairs = finding.pairs->found.pairs;
    row.baseline_value =
        series.scale.measured_of(series.runs.back().score - finding.assessed.difference);
    if (!finding.is_paired()) {
      row.reason.quoted = stored_.sequence.headers[series.newest_run].disturbance;
      if (!row.reason.quoted.empty()) finding.found.cause = other_cause::disturbance;
    } else if (finding.found.cause == other_cause::none ||
               finding.assessed.stands == standing::slower) {
      row.paired_runs = stored_.table.runs_of(*finding.pairs);
      row.baseline_value = finding.pairs->found.baseline_value;
      row.candidate_value = finding.pairs->found.candidate_value;
    }
    if (row.method.is_printed())
      weigh_printed_values(row, finding, result_of(*finding.baseline),
                           result_of(series.runs.back()));
    if (row.method.is_traced())
      weigh_traced_values(row, finding, side_of(*finding.baseline), side_of(series.runs.back()),
                          stored_.policy);
    decide(row, finding, series.scale, stored_.policy);
    if (row.size_to_accept) stored_.set_beginning(row, finding);
    if (row.began) row.first_slow_footprint = footprint_of(row, finding.open->first_bad->run);
    if (!row.paired_runs) {
      if (is_worth_diagnosing(row))
        to_diagnose_.push_back({rows_.size(), {*finding.baseline, series.runs.back()}});
      return;
    }
    for (const paired_row& each : stored_.table.rows_of(*finding.pairs)) {
      if (each.subject.name != row.name || each.subject.metric != row.metric) continue;
      set_footprints(row, each);
      diagnose(row, *each.baseline, *each.candidate);
    }
  }

  // Run by run, as the rows may have many baselines and a large suite's run takes much memory.
  void diagnose_rows() {
    std::map<std::uint32_t, std::vector<std::pair<const observation*, case_result*>>> by_run;
    for (auto& [row, sides, results] : to_diagnose_) {
      for (const std::size_t side : {0, 1})
        by_run[sides[side].run].emplace_back(&sides[side], &results[side]);
    }
    for (const auto& [run, wanted] : by_run) {
      for (const auto& [seen, result] : wanted) *result = result_of(*seen);
      results_.erase(run);
    }
    for (const auto& [row, sides, results] : to_diagnose_)
      diagnose(rows_[row], results[0], results[1]);
  }

  const case_result& result_of(const observation& seen) {
    const auto [run, is_new] = results_.try_emplace(seen.run);
    if (is_new) run->second = stored_.sequence.summary(seen.run).cases;
    return *find_case(run->second, stored_.sequence.keys[seen.series].name);
  }

  case_in_run side_of(const observation& seen) { return {result_of(seen), results_.at(seen.run)}; }

  planned_series& stored_;
  absence_judge absences_;
  std::vector<case_verdict> rows_;
  std::vector<row_to_diagnose> to_diagnose_;
  std::map<std::uint32_t, std::vector<case_result>> results_;  // of the few runs that rows needed
};

}  // namespace

judged_rows judge_stored(const run_sequence& sequence, const sequence_plan& plan,
                         const gate_policy& policy) {
  planned_series stored{sequence, plan, policy};
  return row_judge{stored}.judge();
}

}  // namespace perfcheck
