#include "baselines/verdict/statistics/paired_estimate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "baselines/model/series.hpp"
#include "baselines/record/summaries.hpp"
#include "baselines/verdict/constants.hpp"

namespace perfcheck {
namespace {

double sampling_variance(const sample_summary& round) {
  return round.iqm_ns > 0 ? squared(round.standard_error_ns / round.iqm_ns) : 0;
}

// With the fewer rounds' degrees of freedom, which errs on the wide side.
estimate unpaired_difference(const case_result& baseline, const case_result& candidate) {
  const auto error_of = [](const case_result& side) {
    return relative_deviation(values_by_round(side, time_metric)) / std::sqrt(side.rounds.size());
  };
  return {std::log(level_ns(candidate) / level_ns(baseline)),
          std::hypot(error_of(baseline), error_of(candidate)),
          static_cast<double>(std::min(baseline.rounds.size(), candidate.rounds.size())) - 1};
}

}  // namespace

estimate trimmed_mean(std::vector<double> differences, double sampling_error) {
  const int pairs = static_cast<int>(differences.size());
  if (pairs < 2) return {pairs == 0 ? 0 : differences.front()};
  std::sort(differences.begin(), differences.end());
  const auto first = differences.begin() + pairs / constants::pairs_for_each_trimmed;
  const auto last = differences.end() - pairs / constants::pairs_for_each_trimmed;
  const auto kept = static_cast<double>(last - first);
  const double mean = std::accumulate(first, last, 0.0) / kept;

  std::fill(differences.begin(), first, *first);
  std::fill(last, differences.end(), *(last - 1));
  const double centre = std::accumulate(differences.begin(), differences.end(), 0.0) / pairs;
  double squares = 0;
  for (const double each : differences) squares += squared(each - centre);
  const double error = std::sqrt(squares / (kept * (kept - 1)));
  return {mean, std::max(error, sampling_error / std::sqrt(pairs)), kept - 1};
}

paired_estimate weigh_pairs(const case_result& baseline, const case_result& candidate,
                            case_metric metric, const metric_scale& scale) {
  paired_estimate result;
  std::vector<double> differences;
  double sampling = 0;
  for (const round_result& before : baseline.rounds) {
    const auto after = std::ranges::find(candidate.rounds, before.index, &round_result::index);
    if (after == candidate.rounds.end()) continue;
    const double old_value = value_in(baseline, before, metric);
    const double new_value = value_in(candidate, *after, metric);
    if (!std::isfinite(old_value) || !std::isfinite(new_value)) continue;
    differences.push_back(scale.score_of(new_value) - scale.score_of(old_value));
    result.baseline_value += old_value;
    result.candidate_value += new_value;
    if (metric.is_time())
      sampling += sampling_variance(before.summary) + sampling_variance(after->summary);
  }
  result.pairs = static_cast<int>(differences.size());
  if (result.pairs == 0) return result;
  result.baseline_value /= result.pairs;
  result.candidate_value /= result.pairs;
  result.change = trimmed_mean(std::move(differences), std::sqrt(sampling / result.pairs));
  return result;
}

void weigh_variants(versus_row& row, bool share_a_run) {
  const auto has_level = [](const case_result& side) {
    return side.status == case_status::ok && level_ns(side) > 0;
  };
  if (!has_level(row.baseline) || !has_level(row.candidate) ||
      row.baseline.method.rate_unit() != row.candidate.method.rate_unit())
    return;
  const paired_estimate paired =
      share_a_run ? weigh_pairs(row.baseline, row.candidate, time_metric, {}) : paired_estimate{};
  row.pairs = paired.pairs;
  const estimate found =
      paired.pairs > 0 ? paired.change : unpaired_difference(row.baseline, row.candidate);
  row.change = std::expm1(found.difference);
  if (paired.pairs == 1 || found.degrees_of_freedom < 1) return;
  const double half = found.half_width(constants::interval_tail);
  row.interval = {std::expm1(found.difference - half), std::expm1(found.difference + half)};
}

}  // namespace perfcheck
