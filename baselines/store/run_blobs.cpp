#include "baselines/store/run_blobs.hpp"

#include <cmath>
#include <map>

#include "baselines/record/printed_values.hpp"
#include "baselines/record/summaries.hpp"

namespace perfcheck {
namespace {

// The stored forms, which are part of the schema. Enums are stored by their position.
struct packed_level {
  double level;
  double median;
  double round_deviation;
  double sampling_error;
  std::uint32_t series;
  std::int32_t rounds;
  std::int32_t samples;
  std::int32_t batch;
  std::uint32_t kind;
  std::uint32_t status;
};
static_assert(sizeof(packed_level) == 56);

struct packed_round {
  double iqm_ns;
  double median_ns;
  double standard_error_ns;
  std::int32_t index;
  std::int32_t count;
  std::uint32_t raw_samples;
  std::uint32_t counters;  // how many pairs of a series and a value follow
};
static_assert(sizeof(packed_round) == 40);

// The level of a metric that has one value a round.
packed_level level_of_values(const std::vector<double>& values, const case_result& result) {
  return {.level = mean_of(values),
          .median = summarize(values).median_ns,
          .round_deviation = deviation_of(values),
          .rounds = static_cast<std::int32_t>(values.size()),
          .samples = static_cast<std::int32_t>(values.size()),
          .batch = result.batch,
          .kind = static_cast<std::uint32_t>(result.kind),
          .status = static_cast<std::uint32_t>(result.status)};
}

packed_level level_of_time(const case_result& result) {
  double squared_errors = 0;
  std::int64_t samples = 0;
  for (const round_result& round : result.rounds) {
    squared_errors += round.summary.standard_error_ns * round.summary.standard_error_ns;
    samples += round.summary.count;
  }
  packed_level level = level_of_values(usual_round_times(result), result);
  level.median = result.median_ns > 0 ? result.median_ns : pooled_median_ns(result.rounds);
  level.samples = static_cast<std::int32_t>(std::min<std::int64_t>(samples, INT32_MAX));
  if (level.rounds > 0)
    level.sampling_error = std::sqrt(squared_errors / static_cast<double>(result.rounds.size()));
  return level;
}

}  // namespace

series_key series_of(const case_result& result, case_metric metric) {
  return {.name = result.name,
          .metric = metric,
          .cache = result.cache,
          .method = result.method,
          .workload = workload_of_metric(result, metric)};
}

void run_blobs::add(const case_result& result, const series_numbering& number) {
  packed_level time = level_of_time(result);
  time.series = number(series_of(result));
  levels.put(time);

  std::map<std::uint32_t, std::vector<double>> counter_values;
  std::optional<std::uint32_t> elapsed_series;
  std::optional<case_metric> elapsed;
  for (const round_result& round : result.rounds) {
    rounds.put(packed_round{.iqm_ns = round.summary.iqm_ns,
                            .median_ns = round.summary.median_ns,
                            .standard_error_ns = round.summary.standard_error_ns,
                            .index = round.index,
                            .count = round.summary.count,
                            .raw_samples = static_cast<std::uint32_t>(round.samples_ns.size()),
                            .counters = static_cast<std::uint32_t>(round.counters.size())});
    for (const auto& [name, value] : round.counters) {
      const std::uint32_t series = number(series_of(result, case_metric{name}));
      if (is_elapsed(case_metric{name}, result.method)) {
        elapsed_series = series;
        elapsed = case_metric{name};
      }
      rounds.put(series);
      rounds.put(value);
      // A counter that is called "time" is kept, but must not pass for the case's time.
      if (series != time.series && std::isfinite(value)) counter_values[series].push_back(value);
    }
    samples.put_all(std::span{round.samples_ns});
  }
  for (const auto& [series, values] : counter_values) {
    packed_level counter = level_of_values(
        series == elapsed_series ? usual_round_times(result, *elapsed) : values, result);
    counter.series = series;
    levels.put(counter);
  }
}

std::vector<series_level> unpack_levels(blob_reader levels, std::size_t series_count) {
  std::vector<series_level> unpacked;
  unpacked.reserve(levels.bytes_left() / sizeof(packed_level));
  while (levels.bytes_left() > 0) {
    const auto level = levels.take<packed_level>();
    if (level.series >= series_count || level.kind >= names_of(case_kind{}).size() ||
        level.status >= names_of(case_status{}).size()) {
      throw damaged_data{"a result belongs to no known case"};
    }
    unpacked.push_back({.series = level.series,
                        .kind = static_cast<case_kind>(level.kind),
                        .status = static_cast<case_status>(level.status),
                        .rounds = level.rounds,
                        .samples = level.samples,
                        .batch = level.batch,
                        .level = level.level,
                        .median = level.median,
                        .round_deviation = level.round_deviation,
                        .sampling_error = level.sampling_error});
  }
  return unpacked;
}

std::vector<round_result> unpack_rounds(int round_count, blob_reader& rounds,
                                        std::optional<blob_reader>& samples,
                                        const std::vector<series_key>& series) {
  std::vector<round_result> unpacked;
  for (int i = 0; i < round_count; ++i) {
    const auto packed = rounds.take<packed_round>();
    round_result round{.index = packed.index,
                       .summary = {.count = packed.count,
                                   .iqm_ns = packed.iqm_ns,
                                   .median_ns = packed.median_ns,
                                   .standard_error_ns = packed.standard_error_ns}};
    for (std::uint32_t counter = 0; counter < packed.counters; ++counter) {
      const auto number = rounds.take<std::uint32_t>();
      if (number >= series.size()) throw damaged_data{"a counter belongs to no known case"};
      round.counters.emplace(series[number].metric.text(), rounds.take<double>());
    }
    if (samples) round.samples_ns = samples->take_all<float>(packed.raw_samples);
    unpacked.push_back(std::move(round));
  }
  return unpacked;
}

}  // namespace perfcheck
