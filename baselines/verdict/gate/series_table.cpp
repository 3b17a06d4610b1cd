#include "baselines/verdict/gate/series_table.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "baselines/record/footprint_record.hpp"
#include "baselines/record/inputs.hpp"
#include "baselines/record/printed_values.hpp"
#include "baselines/record/summaries.hpp"
#include "baselines/verdict/gate/policy_rules.hpp"
#include "baselines/verdict/gate/stored_series.hpp"

namespace perfcheck {
namespace {

observation observation_of(const series_level& level, const metric_scale& scale) {
  const auto narrowed = [](int count) {
    return static_cast<std::uint16_t>(std::clamp(count, 1, 65'535));
  };
  const double deviation = std::max(level.round_deviation, level.sampling_error);
  return {.score = scale.score_of(level.level),
          .round_deviation =
              static_cast<float>(level.level == 0 ? 0 : deviation / std::abs(level.level)),
          .series = level.series,
          .rounds = narrowed(level.rounds),
          .batch = narrowed(level.batch),
          .kind = level.kind,
          .has_samples = level.samples >= 5};
}

// Two runs of one commit may each have a part of its tests.
std::vector<test_names> versions_of_tests(const run_sequence& sequence) {
  std::vector<test_names> versions;
  if (std::ranges::none_of(sequence.keys, &timing_method::may_be_of_a_test, &series_key::method))
    return versions;
  const auto commit_of = [&](std::uint32_t run) {
    const run_header& header = sequence.headers[run];
    return header.dirty || header.commit == unspecified_key ? std::to_string(run) : header.commit;
  };
  test_names tests;
  for (std::uint32_t run = 0; run < sequence.headers.size(); ++run) {
    tests.merge(sequence.details(run).tests);
    if (run + 1 < sequence.headers.size() && commit_of(run + 1) == commit_of(run)) continue;
    if (versions.empty() || versions.back() != tests) versions.push_back(tests);
    tests.clear();
  }
  return versions;
}

std::vector<traced_kernels> versions_of_kernels(const run_sequence& sequence) {
  std::vector<traced_kernels> versions;
  if (std::ranges::none_of(sequence.keys, &timing_method::is_of_a_kernel, &series_key::method))
    return versions;
  run_sequence::kernel_numbers last;
  for (std::uint32_t run = 0; run < sequence.headers.size(); ++run) {
    const run_sequence::kernel_numbers numbers = sequence.kernels_in(sequence.levels(run));
    if (numbers == std::exchange(last, numbers)) continue;
    traced_kernels known = kernels_known_after(
        versions.empty() ? traced_kernels{} : versions.back(), sequence.load_kernels(numbers),
        sequence.headers[run].filter.empty() ? std::vector<std::string>{}
                                             : sequence.details(run).unselected_cases);
    if (versions.empty() || known != versions.back()) versions.push_back(std::move(known));
  }
  return versions;
}

}  // namespace

series_table::series_table(const run_sequence& sequence, const gate_policy& policy,
                           std::string pattern)
    : sequence_(sequence),
      policy_(policy),
      renames_(policy.renames, versions_of_tests(sequence), versions_of_kernels(sequence)),
      routes_(series_, sequence, policy, renames_, std::move(pattern)) {
  id_of("");
  for (const run_header& run : sequence.headers) commits_.push_back(id_of(run.commit));
  for (const series_key& key : sequence.keys) {
    methods_.push_back(id_of(key.method.text() + "\n" + std::string{name_of(key.cache)}));
    workloads_.push_back(id_of(key.workload));
  }
}

std::uint16_t series_table::setup_of(std::uint32_t driver, std::uint32_t method,
                                     std::uint32_t workload) {
  const auto [known, is_new] =
      setup_numbers_.try_emplace({driver, method, workload}, setups_.size());
  if (is_new) {
    setups_.push_back(known->first);
    setup_workloads_.push_back(workload);
  }
  return known->second;
}

// A series numbers its own workloads, as most have only one and set-ups are few.
void series_table::follow_workloads(stored_series& series) {
  const std::vector<std::uint32_t> workloads = drop_side_trips(series.runs, workloads_, commits_);
  std::map<std::uint32_t, std::uint32_t> numbers;
  for (std::size_t i = 0; i < series.runs.size(); ++i) {
    const std::uint32_t number = numbers.try_emplace(workloads[i], numbers.size()).first->second;
    if (number == 0) continue;
    const auto [driver, method, none] = setups_[series.runs[i].setup];
    series.runs[i].setup = setup_of(driver, method, number);
  }
}

std::uint32_t series_table::id_of(const std::string& text) {
  return ids_.try_emplace(text, static_cast<std::uint32_t>(ids_.size())).first->second;
}

void series_table::add_level(stored_series& series, const series_level& level,
                             const observation& place) {
  series.newest_run = place.run;
  series.newest = level;
  if (level.status == case_status::failed) series.last_failure = place.run;
  if (level.status != case_status::ok || !std::isfinite(level.level)) return;
  observation& added = series.runs.emplace_back(observation_of(level, series.scale));
  added.run = place.run;
  added.card = place.card;
  added.setup = place.setup;
  if (is_elapsed(series.subject.metric, sequence_.keys[level.series].method))
    added.kind = case_kind::host;
  series.is_of_footprints = level.footprint != 0 && !series.subject.metric.is_time();
  series.is_exact =
      series.is_exact &&
      (series.is_of_footprints ||
       (level.rounds > 1 ? added.round_deviation < 1e-9 : level.level == std::round(level.level)));
  // A case that has been in every run will likely stay.
  if (place.run == 15 && series.runs.size() == 16) series.runs.reserve(sequence_.headers.size());
}

void series_table::add_footprint(stored_series& time, series_level level,
                                 const observation& place) {
  if (level.footprint != (time.footprints.empty() ? 0 : time.footprints.back().second))
    time.footprints.emplace_back(place.run, level.footprint);
  if (level.footprint == 0) return;
  level.round_deviation = level.sampling_error = 0;
  for (stored_series* counter : routes_.footprint_counters_of(level)) {
    const auto value =
        footprint_counter(*sequence_.footprint(level.footprint), counter->subject.metric);
    level.level = level.median = value.value_or(0);
    if (value) add_level(*counter, level, place);
  }
}

// A position that a run did not store was at its case's level.
void series_table::fill_in_positions(series_level time, std::uint32_t run) {
  const stored_series* whole = routes_.series_of(time);
  for (const auto& [position, key] : routes_.positions_of(time)) {
    if (whole->runs.empty() || (!position->runs.empty() && position->runs.back().run == run))
      continue;
    time.series = key;
    add_level(*position, time, whole->runs.back());
  }
}

void series_table::read(const std::function<void(std::uint32_t, const routed_level&)>& visit) {
  for (std::uint32_t run = 0; run < sequence_.headers.size(); ++run) {
    observation place{.run = run, .card = id_of(sequence_.headers[run].card)};
    const std::uint32_t driver = id_of(sequence_.headers[run].driver);
    observation footprint_place = place;
    const std::vector<series_level> levels = sequence_.levels(run);
    code_.add_run(sequence_.details(run));
    routes_.enter_run(run, levels);
    std::optional<std::uint32_t> method;
    for (const series_level& level : levels) {
      stored_series* series = routes_.series_of(level);
      if (series == nullptr) continue;
      if (visit) visit(run, {series, level});
      if (std::exchange(method, methods_[level.series]) != methods_[level.series]) {
        place.setup = footprint_place.setup = setup_of(driver, *method);
        // How a case of the library is timed makes no difference to its footprint.
        if (sequence_.keys[level.series].method.is_event_timing())
          footprint_place.setup = setup_of(driver, 0);
      }
      add_level(*series, level, place);
      add_footprint(*series, level, footprint_place);
    }
    for (const series_level& level : levels) fill_in_positions(level, run);
    read_pairs(run);
  }
  for (auto& [key, series] : series_) follow_workloads(series);
}

void series_table::read_pairs(std::uint32_t run) {
  for (const paired_runs& runs : sequence_.pairs(run)) {
    const std::vector<paired_row> rows = pair_rows(runs, policy_, renames_);
    const std::size_t suite_size = suite_size_of(rows);
    const bool is_on_runs_card = runs.candidate.header.card == sequence_.headers[run].card;
    for (const paired_row& row : rows) {
      const auto series = series_.find({row.subject.name, row.subject.metric});
      if (series == series_.end() || row.candidate == nullptr || !row.has_like_workloads() ||
          !are_like_workloads(workload_of_metric(*row.candidate, row.subject.metric),
                              sequence_.keys[series->second.newest.series].workload))
        continue;
      const std::string& baseline = runs.baseline.header.commit;
      if (row.both_are(case_status::failed)) series->second.failed_pairs.emplace(run, baseline);
      // One pair shows no noise, and the stored runs know more.
      if (row.found.pairs < 2 || !row.is_timed_alike()) continue;
      const paired_observation seen{run,        id_of(baseline),     row.found, is_on_runs_card,
                                    suite_size, measurements_.size()};
      series->second.pairs.push_back(seen);
      if (!row.subject.metric.is_time()) continue;
      // They speak for the positions that neither side has.
      for (const auto& [position, key] : routes_.positions_of(series->second.newest)) {
        const case_metric metric = position->subject.metric;
        if (!has_position(*row.baseline, metric) && !has_position(*row.candidate, metric))
          position->pairs.push_back(seen);
      }
    }
    measurements_.emplace_back(runs.baseline.header.id, runs.candidate.header.id);
  }
}

const std::vector<paired_row>& series_table::rows_of(const paired_observation& pairs) {
  auto& [runs, rows] = loaded_measurements_[pairs.measurement];
  if (!rows.empty()) return rows;
  for (paired_runs& each : sequence_.pairs(pairs.run)) {
    if (each.candidate.header.id == runs_of(pairs).second) runs = std::move(each);
  }
  return rows = pair_rows(runs, policy_, renames_);
}

void series_table::set_suite(std::uint32_t first_run, std::size_t gpu_models) {
  for (const auto& [key, series] : series_) {
    if (key.second.is_time()) suite_.add_case(series.runs);
    if (series.runs.empty() || series.runs.back().run < first_run) continue;
    if (!series.is_of_footprints) suite_size_ += gpu_models;  // those raise no false alarm
  }
  suite_noise_ = suite_.noise_since(first_run);
  suite_noise_.noisy_cases *= gpu_models;
}

// An acceptance names a case as it is called now, or as it was when the acceptance came.
bool series_table::is_about(const acceptance& accepted, const stored_series& series,
                            std::uint32_t arrival) const {
  if (applies_to(accepted, series.subject)) return true;
  if (renames_.empty()) return false;
  const auto after = std::ranges::lower_bound(series.runs, arrival, {}, &observation::run);
  return std::any_of(after - (after != series.runs.begin()), after + (after != series.runs.end()),
                     [&](const observation& each) {
                       const std::string& name = sequence_.keys[each.series].name;
                       return matches_pattern(accepted.pattern, name) &&
                              applies_to(accepted,
                                         {name, series.subject.gpu, series.subject.metric});
                     });
}

series_question series_table::question_for(stored_series& series,
                                           const std::vector<acceptance_arrival>& arrivals) {
  // A count is the same on every card.
  for (observation& each : std::span{series.runs}.first(series.is_exact ? series.runs.size() : 0))
    each.card = 0;
  series_question question{.code = code_,
                           .suite = suite_,
                           .case_name = series.subject.name,
                           .metric = series.subject.metric,
                           .runs = series.runs,
                           .history_size = series.runs.size() - 1,
                           .rule = rule_for(policy_, series.subject, suite_size_,
                                            sequence_.keys[series.runs.back().series].method),
                           .pairs = series.pairs,
                           .commits = commits_,
                           .methods = methods_,
                           .workloads = setup_workloads_};
  question.rule.is_exact = series.is_exact;
  question.rule.suite = suite_noise_;
  const std::uint32_t last_run = series.runs.back().run;
  for (std::size_t i = 0; i < arrivals.size(); ++i) {
    const auto& [run, is_on_baseline] = arrivals[i];
    if (!is_about(policy_.acceptances[i], series, run)) continue;
    question.allowances.push_back({series.scale.difference_of(policy_.acceptances[i].size), i,
                                   std::min(run, last_run), run > last_run, is_on_baseline});
  }
  std::ranges::stable_sort(question.allowances, {}, [](const allowance& each) {
    return std::pair{each.from_run, each.follows_run};
  });
  return question;
}

}  // namespace perfcheck
