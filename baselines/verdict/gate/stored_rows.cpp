#include "baselines/verdict/gate/stored_rows.hpp"

#include <algorithm>
#include <array>

#include "baselines/record/inputs.hpp"
#include "baselines/record/merge_rounds.hpp"
#include "baselines/verdict/gate/absent_rows.hpp"
#include "baselines/verdict/gate/decision.hpp"
#include "baselines/verdict/gate/presence.hpp"
#include "baselines/verdict/gate/printed_verdicts.hpp"
#include "baselines/verdict/gate/traced_verdicts.hpp"

namespace perfcheck {
namespace {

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

  traced_side side_of(const observation& seen) { return {result_of(seen), results_.at(seen.run)}; }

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
