#include "baselines/verdict/gate/stored_rows.hpp"

#include <algorithm>

#include "baselines/verdict/gate/decision.hpp"
#include "baselines/verdict/gate/diagnosis.hpp"
#include "baselines/verdict/gate/policy_rules.hpp"
#include "baselines/verdict/gate/presence.hpp"
#include "baselines/verdict/gate/series_table.hpp"
#include "baselines/verdict/gate/shards.hpp"
#include "baselines/verdict/levels/series_fit.hpp"

namespace perfcheck {
namespace {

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

class row_judge {
 public:
  row_judge(const run_sequence& sequence, const sequence_plan& plan, const gate_policy& policy)
      : sequence_(sequence),
        plan_(plan),
        policy_(policy),
        table_(sequence, policy),
        newest_whole_(newest_whole_commit(sequence, plan.baseline_end)) {
    table_.read();
    table_.set_suite(plan.candidate_start, plan.gpu_models);
    const auto own = std::span{sequence.headers}.subspan(plan.candidate_start);
    for (std::uint32_t run = plan.candidate_start; run < sequence.headers.size(); ++run) {
      const run_record record = sequence.summary(run);
      coverage_.add_run(record, table_.renames());
      for (const case_result& each : record.cases) messages_[each.name] = each.message;
    }
    if (!std::ranges::all_of(own.subspan(newest_batch(own).first), &run_header::finished))
      coverage_.note_incomplete(absence::cut_short);
    if (shard_obstacle(own)) coverage_.note_incomplete(absence::lost_shard);
  }

  judged_rows judge() {
    left_out_ = coverage_.filtered_cases();
    std::vector<case_verdict> rows;
    for (auto& [key, series] : table_.series()) {
      if (auto row = judge(series)) rows.push_back(std::move(*row));
    }
    explain_absences(rows);
    add_unchecked_counters(rows, policy_);
    return {std::move(rows), without_removed(left_out_, sequence_.headers.back().gpu, policy_)};
  }

 private:
  std::optional<case_verdict> judge(stored_series& series) {
    const stored_series& time = table_.series().at({series.subject.name, time_metric});
    const bool case_ran = time.newest_run >= plan_.candidate_start;
    if (&time != &series && case_ran && time.newest.status != case_status::ok) return std::nullopt;

    const auto run =
        case_ran ? time.newest_run : static_cast<std::uint32_t>(sequence_.headers.size() - 1);
    const run_header& header = sequence_.headers[run];
    case_verdict row{.name = series.subject.name,
                     .metric = series.subject.metric,
                     .gpu = header.gpu,
                     .driver = header.driver,
                     .card = header.card,
                     .kind = time.newest.kind,
                     .method = sequence_.keys[time.newest.series].method,
                     .candidate_run = case_ran ? header.id : ""};
    std::erase_if(series.runs, [&](const observation& each) {
      if (each.run < plan_.candidate_start || each.run == run) return false;
      return sequence_.headers[each.run].dirty || !sequence_.headers[each.run].disturbance.empty();
    });
    const auto history_end = std::ranges::lower_bound(
        series.runs, plan_.own_runs_serve && case_ran ? run : plan_.baseline_end, {},
        &observation::run);
    const auto history_size = static_cast<std::size_t>(history_end - series.runs.begin());
    if (series.is_of_footprints && case_ran && series.newest_run != run) {
      // A case that is now measured in a way that has none must not drop an open regression.
      const bool is_owed =
          methods::has_footprint_counters(row.method) || is_still_slow(row, series, history_size);
      return is_owed ? std::optional{without_footprint(std::move(row))} : std::nullopt;
    }
    if (!case_ran || series.runs.empty() || series.runs.back().run != run)
      return without_result(std::move(row), series, history_size);

    row.candidate_value = series.newest.level;
    row.candidate_footprint = footprint_of(row, run);
    history_size == 0 ? judge_presence(row, std::nullopt, case_status::ok, policy_)
                      : compare_levels(row, series, history_size);
    const std::size_t trend_length = std::min(series.runs.size(), constants::noise_window);
    for (const observation& each : std::span{series.runs}.last(trend_length))
      row.trend.push_back(series.scale.measured_of(each.score));
    return row;
  }

  std::shared_ptr<const case_footprint> footprint_of(const case_verdict& row, std::uint32_t run) {
    return sequence_.footprint(table_.series().at({row.name, time_metric}).footprint_in(run));
  }

  series_finding finding_for(stored_series& series, std::size_t history_size) {
    series_question question = table_.question_for(series, plan_.arrivals);
    question.history_size = history_size;
    question.mode = plan_.mode;
    return judge_candidate(question);
  }

  void set_baseline(case_verdict& row, const observation& baseline) const {
    const run_header& header = sequence_.headers[baseline.run];
    row.baseline_commit = header.commit;
    row.baseline_run = header.id;
    row.reason.baseline_driver = header.driver;
  }

  void set_beginning(case_verdict& row, const series_finding& finding) const {
    if (!finding.open) return;
    const run_header& first_bad = sequence_.headers[finding.open->first_bad->run];
    row.began = {sequence_.headers[finding.open->last_good->run].commit, first_bad.commit,
                 first_bad.date};
  }

  void compare_levels(case_verdict& row, stored_series& series, std::size_t history_size) {
    series_finding finding = finding_for(series, history_size);
    set_baseline(row, *finding.baseline);
    row.baseline_footprint = footprint_of(row, finding.baseline->run);
    if (finding.baseline->kind != row.kind && row.metric == time_metric)
      row.reason.former_kind = finding.baseline->kind;
    const series_key& before = sequence_.keys[finding.baseline->series];
    row.reason.is_timed_alike =
        before.method == row.method && before.cache == sequence_.keys[series.newest.series].cache;
    if (finding.pairs != nullptr) row.reason.pairs = finding.pairs->found.pairs;
    row.baseline_value =
        series.scale.measured_of(series.runs.back().score - finding.assessed.difference);
    if (finding.found.pairs == 0) {
      row.reason.quoted = sequence_.headers[series.newest_run].disturbance;
      if (!row.reason.quoted.empty()) finding.found.cause = other_cause::disturbance;
    } else if (finding.found.cause == other_cause::none ||
               finding.assessed.stands == standing::slower) {
      row.paired_runs = table_.runs_of(*finding.pairs);
      row.baseline_value = finding.pairs->found.baseline_value;
      row.candidate_value = finding.pairs->found.candidate_value;
    }
    decide(row, finding, series.scale, policy_);
    if (row.size_to_accept) set_beginning(row, finding);
    if (row.began) row.first_slow_footprint = footprint_of(row, finding.open->first_bad->run);
    if (!row.paired_runs) {
      if (is_worth_diagnosing(row))
        diagnose(row, result_of(*finding.baseline), result_of(series.runs.back()));
      return;
    }
    for (const paired_row& each : table_.rows_of(*finding.pairs)) {
      if (each.subject.name != row.name || each.subject.metric != row.metric) continue;
      set_footprints(row, each);
      diagnose(row, *each.baseline, *each.candidate);
    }
  }

  const case_result& result_of(const observation& seen) {
    const auto [run, is_new] = results_.try_emplace(seen.run);
    if (is_new) run->second = sequence_.summary(seen.run).cases;
    return *std::ranges::find(run->second, sequence_.keys[seen.series].name, &case_result::name);
  }

  // On its own branch, the baseline has a case until its removal is recorded. A traced kernel needs
  // no record.
  bool is_expected(const stored_series& series, std::size_t history_size) const {
    if (history_size == 0) return false;
    return series.runs[history_size - 1].run >= newest_whole_ ||
           series.last_failure >= newest_whole_ ||
           (plan_.mode == baseline_mode::agreed_level &&
            !methods::may_vanish(sequence_.keys[series.newest.series].method) &&
            removal_for(policy_, series.subject) == nullptr);
  }

  // Whether the last that was seen of a case kept the gate from passing.
  bool was_not_passing(case_verdict& row, stored_series& series, std::size_t history_size) {
    const bool is_own_branch = plan_.mode == baseline_mode::agreed_level;
    if (!is_own_branch && series.newest_run < plan_.baseline_end) return false;
    if (series.newest.status != case_status::ok || series.newest_run < newest_whole_) return true;
    return is_still_slow(row, series, history_size);
  }

  // As of its last result.
  bool is_still_slow(case_verdict& row, stored_series& series, std::size_t history_size) {
    if (series.runs.size() < 2 || history_size == 0) return false;
    const series_finding finding =
        finding_for(series, std::min(history_size, series.runs.size() - 1));
    if (!finding.assessed.is_slow() || finding.accepted_by) return false;
    set_beginning(row, finding);
    return true;
  }

  std::optional<case_verdict> without_result(case_verdict row, stored_series& series,
                                             std::size_t history_size) {
    const bool case_ran = !row.candidate_run.empty();
    const bool is_time = row.metric == time_metric;
    side_status baseline;
    if (is_expected(series, history_size)) {
      const observation& last = series.runs[history_size - 1];
      set_baseline(row, last);
      row.baseline_value = series.scale.measured_of(last.score);
      row.paired =
          case_ran && series.newest.status == case_status::failed &&
          series.failed_pairs.contains({series.newest_run, sequence_.headers[last.run].commit});
      baseline = row.paired ? case_status::failed : case_status::ok;
    }
    side_status candidate;
    if (case_ran && is_time) {
      candidate =
          series.newest.status == case_status::skipped ? case_status::skipped : case_status::failed;
      row.reason.quoted = messages_[sequence_.keys[series.newest.series].name];
    }
    if (!case_ran) row.reason.why_absent = coverage_.why_absent(row.name);
    // A case that has never passed has no baseline, but its failure stays open.
    if (!candidate && is_time && row.reason.why_absent == absence::left_out &&
        left_out_.contains(row.name) && series.newest.status == case_status::failed)
      baseline = case_status::ok;
    if (!baseline && !candidate) return std::nullopt;
    judge_presence(row, baseline, candidate, policy_);
    if (case_ran || row.reason.why_absent != absence::left_out)
      return case_ran || is_time ? std::optional{row} : std::nullopt;

    row.blocks_pass =
        row.verdict == verdict_kind::inconclusive && was_not_passing(row, series, history_size);
    if (is_time) left_out_.insert(row.name);
    if (!row.blocks_pass) return std::nullopt;
    left_out_.erase(row.name);
    return row;
  }

  const run_sequence& sequence_;
  const sequence_plan& plan_;
  const gate_policy& policy_;
  series_table table_;
  std::uint32_t newest_whole_;
  coverage coverage_;
  std::set<std::string> left_out_;
  std::map<std::uint32_t, std::vector<case_result>> results_;  // of the few runs that rows needed
  std::map<std::string, std::string> messages_;  // of each case's newest result, by its name then
};

}  // namespace

judged_rows judge_stored(const run_sequence& sequence, const sequence_plan& plan,
                         const gate_policy& policy) {
  return row_judge{sequence, plan, policy}.judge();
}

}  // namespace perfcheck
