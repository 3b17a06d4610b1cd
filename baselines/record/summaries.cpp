#include "baselines/record/summaries.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "baselines/model/series.hpp"
#include "baselines/record/footprint_record.hpp"

namespace perfcheck {
namespace {

constexpr std::size_t most_pytest_samples = 1000;

double mean_between(const std::vector<double>& values, std::size_t first, std::size_t last) {
  return std::accumulate(values.data() + first, values.data() + last, 0.0) /
         static_cast<double>(last - first);
}

// Yuen's standard error of a trimmed mean, from the winsorized samples.
double trimmed_standard_error(std::vector<double> sorted, std::size_t trimmed) {
  const auto kept = static_cast<double>(sorted.size() - 2 * trimmed);
  if (kept < 2) return 0;
  const double low = sorted[trimmed];
  const double high = sorted[sorted.size() - 1 - trimmed];
  for (double& value : sorted) value = std::clamp(value, low, high);
  const double mean = mean_between(sorted, 0, sorted.size());
  double squares = 0;
  for (const double value : sorted) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / (kept * (kept - 1)));
}

// Those of evenly spaced ranks have the distribution of all. They stay in their order.
void thin_out(std::vector<float>& samples_ns, std::size_t count) {
  if (samples_ns.size() <= count) return;
  std::vector<std::size_t> by_rank(samples_ns.size());
  std::iota(by_rank.begin(), by_rank.end(), 0);
  std::ranges::sort(by_rank, {}, [&](std::size_t place) { return samples_ns[place]; });
  std::vector<std::size_t> places(count);
  for (std::size_t i = 0; i < count; ++i)
    places[i] = by_rank[(2 * i + 1) * by_rank.size() / (2 * count)];
  std::ranges::sort(places);
  std::vector<float> kept(count);
  std::ranges::transform(places, kept.begin(),
                         [&](std::size_t place) { return samples_ns[place]; });
  samples_ns = std::move(kept);
}

}  // namespace

sample_summary summarize(std::vector<double> samples_ns) {
  if (samples_ns.empty()) return {};
  std::sort(samples_ns.begin(), samples_ns.end());
  const std::size_t count = samples_ns.size();
  const std::size_t trimmed = count / 4;
  return {.count = static_cast<int>(count),
          .iqm_ns = mean_between(samples_ns, trimmed, count - trimmed),
          .median_ns = mean_between(samples_ns, (count - 1) / 2, count / 2 + 1),
          .standard_error_ns = trimmed_standard_error(samples_ns, trimmed)};
}

double median_of(std::vector<double> values) { return summarize(std::move(values)).median_ns; }

round_result make_round(int index, std::vector<float> samples_ns) {
  const sample_summary summary = summarize({samples_ns.begin(), samples_ns.end()});
  return {.index = index, .summary = summary, .samples_ns = std::move(samples_ns)};
}

std::vector<double> usual_round_times(const case_result& result, case_metric metric) {
  std::vector<double> times = values_by_round(result, metric);
  if (times.size() < 3) return times;
  std::vector<double> sorted = times;
  std::ranges::sort(sorted);
  const double next = sorted[sorted.size() - 2];
  const double gap = sorted.back() - next;
  if (gap > next / 10 && gap > 10 * (next - sorted.front())) std::erase(times, sorted.back());
  return times;
}

double level_ns(const case_result& result) { return mean_of(usual_round_times(result)); }

double value_in(const case_result& result, const round_result& round, case_metric metric) {
  if (metric.is_time()) return round.summary.iqm_ns;
  const auto found = round.counters.find(metric.text());
  if (found != round.counters.end()) return found->second;
  if (metric.is_position()) return round.summary.iqm_ns;
  return result.footprint ? footprint_counter(*result.footprint, metric).value_or(NAN) : NAN;
}

std::vector<double> values_by_round(const case_result& result, case_metric metric) {
  std::vector<double> values;
  for (const round_result& round : result.rounds) {
    if (const double value = value_in(result, round, metric); std::isfinite(value))
      values.push_back(value);
  }
  return values;
}

double mean_of(const std::vector<double>& values) {
  return values.empty() ? 0 : mean_between(values, 0, values.size());
}

double deviation_of(const std::vector<double>& values) {
  if (values.size() < 2) return 0;
  const double mean = mean_of(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / static_cast<double>(values.size() - 1));
}

double relative_deviation(const std::vector<double>& values) {
  const double deviation = deviation_of(values);
  return deviation == 0 ? 0 : deviation / std::abs(mean_of(values));
}

double pooled_median_ns(const std::vector<round_result>& rounds) {
  std::vector<double> values;
  for (const round_result& round : rounds) {
    values.insert(values.end(), round.samples_ns.begin(), round.samples_ns.end());
    if (round.samples_ns.empty()) values.push_back(round.summary.median_ns);
  }
  return median_of(std::move(values));
}

const case_result* find_case(const std::vector<case_result>& cases, const std::string& name) {
  const auto found = std::ranges::lower_bound(cases, name, {}, &case_result::name);
  return found != cases.end() && found->name == name ? &*found : nullptr;
}

void merge_round(std::vector<case_result>& cases, case_result result, int round_index) {
  for (round_result& round : result.rounds) {
    round.index = round_index;
    if (result.method == methods::pytest_benchmark) thin_out(round.samples_ns, most_pytest_samples);
  }
  const auto known =
      std::partition_point(cases.begin(), cases.end(),
                           [&](const case_result& other) { return other.name < result.name; });
  if (known == cases.end() || known->name != result.name) {
    cases.insert(known, std::move(result));
  } else if (known->status == case_status::skipped) {
    *known = std::move(result);
  } else if (known->status == case_status::ok && result.status == case_status::failed) {
    known->status = case_status::failed;
    known->message = std::move(result.message);
  } else if (result.status == case_status::ok && result.held == known->held) {
    if (result.kind == case_kind::transfer) known->kind = case_kind::transfer;
    for (round_result& round : result.rounds) known->rounds.push_back(std::move(round));
  }
}

}  // namespace perfcheck
