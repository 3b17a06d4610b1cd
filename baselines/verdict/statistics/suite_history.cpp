#include "baselines/verdict/statistics/suite_history.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "baselines/record/summaries.hpp"
#include "baselines/verdict/constants.hpp"
#include "baselines/verdict/statistics/jumps.hpp"

namespace perfcheck {
namespace {

// A spike is counted between these many deviations: beyond normal noise, and below a reverted step.
constexpr double least_spike = 6;
constexpr double largest_spike = 12;
constexpr double spikes_let_through = 0.02;  // a night

int spikes_among(std::span<const observation> runs, double deviation) {
  int count = 0;
  for (std::size_t i = 2; i < runs.size(); ++i) {
    const double height = runs[i - 1].score - std::max(runs[i - 2].score, runs[i].score);
    count += height > least_spike * deviation && height < largest_spike * deviation ? 1 : 0;
  }
  return count;
}

double shift_of_last(std::span<const observation> runs) {
  std::vector<double> before;
  for (const observation& each :
       runs.first(runs.size() - 1).last(std::min(runs.size() - 1, constants::noise_window))) {
    if (each.setup == runs.back().setup) before.push_back(each.score);
  }
  std::ranges::sort(before);
  return before.empty() ? 0 : runs.back().score - before[before.size() / 4];
}

// How a series' last run differs from what it read as of an earlier run, if on another set-up.
std::optional<double> setup_gap(std::span<const observation> runs, std::uint32_t since) {
  const auto after = std::ranges::upper_bound(runs, since, {}, &observation::run);
  if (after == runs.begin() || after[-1].setup == runs.back().setup) return std::nullopt;
  return runs.back().score - after[-1].score;
}

// `gaps` are sorted: how each case's time changed with a set-up. `own` is left out of them.
std::optional<setup_effect> effect_among(std::span<const double> gaps, double own) {
  const auto own_place =
      static_cast<std::size_t>(std::ranges::lower_bound(gaps, own) - gaps.begin());
  const bool has_own = own_place < gaps.size() && gaps[own_place] == own;
  const std::size_t count = gaps.size() - (has_own ? 1 : 0);
  if (count == 0) return std::nullopt;
  const auto at = [&](std::size_t rank) {
    return gaps[rank + (has_own && rank >= own_place ? 1 : 0)];
  };
  // A tenth at each end may have changed by their own code.
  return setup_effect{at(count / 10), at(count - 1 - count / 10), count > 2};
}

}  // namespace

suite_noise suite_history::noise_since(std::uint32_t first_run) const {
  suite_noise noise;
  std::vector<double> round_deviations;
  double spikes_a_night = 0;
  for (const std::vector<observation>* times : cases_) {
    if (times->empty() || times->back().run < first_run) continue;
    std::span<const observation> runs = *times;
    const observation& newest = runs.back();
    if (newest.rounds > 1) round_deviations.push_back(newest.round_deviation);
    runs = runs.last(std::min(runs.size(), constants::jump_window));
    // A few jumps may be small by luck, and would make spikes of plain noise.
    const double deviation =
        std::max(deviation_between(runs), newest.round_deviation / std::sqrt(newest.rounds));
    if (deviation > constants::kernel_run_deviation) ++noise.noisy_cases;
    if (newest.rounds > 1 && runs.size() > constants::noise_window / 3)
      spikes_a_night += spikes_among(runs, deviation) / static_cast<double>(runs.size());
  }
  noise.round_deviation = median_of(std::move(round_deviations));
  // The tail is taken to fall with the cube of the size, as that of Student's t(3) does.
  if (spikes_a_night > 5 * spikes_let_through)
    noise.spike_critical = least_spike * std::cbrt(2 * spikes_a_night / spikes_let_through);
  return noise;
}

// Of each case that has a time in the run and before it, up to that run.
std::vector<std::span<const observation>> suite_history::times_until(std::uint32_t run) const {
  std::vector<std::span<const observation>> found;
  for (const std::vector<observation>* times : cases_) {
    const auto end = std::ranges::upper_bound(*times, run, {}, &observation::run);
    if (end - times->begin() > 1 && end[-1].run == run) found.emplace_back(times->begin(), end);
  }
  return found;
}

double suite_history::shift_at(std::uint32_t run) {
  const auto [known, is_new] = shifts_.try_emplace(run);
  if (!is_new) return known->second;
  std::vector<double> shifts;
  std::ranges::transform(times_until(run), std::back_inserter(shifts), shift_of_last);
  return known->second = median_of(std::move(shifts));
}

std::optional<setup_effect> suite_history::effect_on_others(std::span<const observation> own,
                                                            std::uint32_t since) {
  const auto [known, is_new] = setup_gaps_.try_emplace({own.back().run, since});
  std::vector<double>& gaps = known->second;
  if (is_new) {
    for (const std::span<const observation> times : times_until(own.back().run)) {
      if (const auto gap = setup_gap(times, since)) gaps.push_back(*gap);
    }
    std::ranges::sort(gaps);
  }
  return effect_among(gaps, setup_gap(own, since).value_or(NAN));
}

}  // namespace perfcheck
