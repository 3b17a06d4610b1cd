#include "baselines/verdict/gate/series_table.hpp"

#include <algorithm>
#include <cmath>

#include "baselines/record/footprint_record.hpp"
#include "baselines/record/summaries.hpp"
#include "baselines/verdict/gate/policy_rules.hpp"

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

}  // namespace

series_table::series_table(const run_sequence& sequence, const gate_policy& policy,
                           std::string pattern)
    : sequence_(sequence),
      policy_(policy),
      renames_(policy.renames),
      routes_(series_, sequence, policy, renames_, std::move(pattern)) {
  id_of("");
  for (const run_header& run : sequence.headers) commits_.push_back(id_of(run.commit));
  for (const series_key& key : sequence.keys)
    methods_.push_back(id_of(key.method + "\n" + std::string{name_of(key.cache)}));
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
  series.is_of_footprints = level.footprint != 0 && series.subject.metric != time_metric;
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

void series_table::read(const std::function<void(std::uint32_t, const routed_level&)>& visit) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint16_t> setups;
  for (std::uint32_t run = 0; run < sequence_.headers.size(); ++run) {
    observation place{.run = run, .card = id_of(sequence_.headers[run].card)};
    const std::uint32_t driver = id_of(sequence_.headers[run].driver);
    observation footprint_place = place;
    const auto setup_of = [&](std::uint32_t method) {
      return setups.try_emplace({driver, method}, setups.size()).first->second;
    };
    const std::vector<series_level> levels = sequence_.levels(run);
    routes_.enter_run(run, levels);
    std::optional<std::uint32_t> method;
    for (const series_level& level : levels) {
      stored_series* series = routes_.series_of(level);
      if (series == nullptr) continue;
      if (visit) visit(run, {series, level});
      if (std::exchange(method, methods_[level.series]) != methods_[level.series]) {
        place.setup = footprint_place.setup = setup_of(*method);
        // How a case of the library is timed makes no difference to its footprint.
        if (methods::is_event_timing(sequence_.keys[level.series].method))
          footprint_place.setup = setup_of(0);
      }
      add_level(*series, level, place);
      add_footprint(*series, level, footprint_place);
    }
    read_pairs(run);
  }
}

void series_table::read_pairs(std::uint32_t run) {
  for (const paired_runs& runs : sequence_.pairs(run)) {
    const std::vector<paired_row> rows = pair_rows(runs, policy_, renames_);
    const std::size_t suite_size = suite_size_of(rows);
    const bool is_on_runs_card = runs.candidate.header.card == sequence_.headers[run].card;
    for (const paired_row& row : rows) {
      const auto series = series_.find({row.subject.name, row.subject.metric});
      if (series == series_.end()) continue;
      const std::string& baseline = runs.baseline.header.commit;
      if (row.both_are(case_status::failed)) series->second.failed_pairs.emplace(run, baseline);
      if (row.found.pairs == 0 || !row.is_timed_alike()) continue;
      series->second.pairs.push_back(
          {run, id_of(baseline), row.found, is_on_runs_card, suite_size, measurements_.size()});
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
  std::vector<double> deviations;
  for (const auto& [key, series] : series_) {
    if (series.runs.empty() || series.runs.back().run < first_run) continue;
    if (!series.is_of_footprints) suite_size_ += gpu_models;  // those raise no false alarm
    if (key.second == time_metric && series.runs.back().rounds > 1)
      deviations.push_back(series.runs.back().round_deviation);
  }

  suite_round_deviation_ = median_of(std::move(deviations));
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

bool series_table::ran_same_executables(std::uint32_t one, std::uint32_t other) {
  for (const std::uint32_t run : {one, other}) {
    if (executables_.contains(run)) continue;
    std::string hashes;
    const run_details details = sequence_.details(run);
    for (const auto& [name, hash] : details.binaries) hashes += hash + "\n";
    executables_[run] = id_of(binaries_hold_all_code(details) ? hashes : "");
  }
  return executables_[one] != 0 && executables_[one] == executables_[other];
}

series_question series_table::question_for(stored_series& series,
                                           const std::vector<acceptance_arrival>& arrivals) {
  // A count is the same on every card.
  for (observation& each : std::span{series.runs}.first(series.is_exact ? series.runs.size() : 0))
    each.card = 0;
  series_question question{.runs = series.runs,
                           .history_size = series.runs.size() - 1,
                           .rule = rule_for(policy_, series.subject, suite_size_,
                                            sequence_.keys[series.runs.back().series].method),
                           .pairs = series.pairs,
                           .commits = commits_,
                           .methods = methods_,
                           .ran_same_executables = [this](auto one, auto other) {
                             return ran_same_executables(one, other);
                           }};
  question.rule.is_exact = series.is_exact;
  question.rule.suite_round_deviation = suite_round_deviation_;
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
