#include "baselines/verdict/statistics/jumps.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "baselines/verdict/constants.hpp"

namespace perfcheck {
namespace {

using namespace constants;

// Runs that can be held against each other, as the distances between them.
struct chain {
  std::vector<double> jumps;
  // How far a run lies outside its two neighbours. Steps and creep have none.
  std::vector<double> spikes;

  void add(const observation* first, const observation& second, const observation& third) {
    jumps.push_back(std::abs(third.score - second.score));
    if (first == nullptr) return;
    const auto [low, high] = std::minmax(first->score, third.score);
    spikes.push_back(std::max({0.0, second.score - high, low - second.score}));
  }
};

double at_share(std::vector<double>& values, double share) {
  if (values.empty()) return 0;
  const auto place =
      values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

// Grows a first guess until it is the deviation of all the jumps that it takes for noise.
double settled(double deviation, const std::vector<double>& jumps) {
  for (std::size_t taken = 0;;) {
    const double reach = step_critical * std::numbers::sqrt2 * deviation;
    double squares = 0;
    std::size_t count = 0;
    for (const double each : jumps) {
      squares += each <= reach ? squared(each) : 0;
      count += each <= reach ? 1 : 0;
    }
    if (count <= taken) return taken == 0 ? 0 : deviation;
    taken = count;
    deviation = std::sqrt(squares / static_cast<double>(2 * count));
  }
}

// What both show: steps and creep have no spikes, and rare spikes leave most jumps small. Steps of
// many sizes could lead the estimate on, but leave the smallest jumps as they are.
double deviation_of(chain& runs) {
  if (runs.spikes.size() < 2) return 0;
  // Where nothing stands out, all of it is noise.
  const double of_all = settled(INFINITY, runs.jumps);
  if (runs.jumps.size() >= runs_that_show_noise && at_share(runs.jumps, 0.5) > 0.55 * of_all &&
      at_share(runs.spikes, 0.65) > 0.25 * of_all && at_share(runs.jumps, 1) < 4.5 * of_all)
    return of_all;
  // Scored. For normal noise, these come to about 0.55 and 2.7 deviations.
  const double guess = std::min(at_share(runs.jumps, 0.3), at_share(runs.spikes, 0.85));
  const double most = 7.5 * at_share(runs.jumps, 0.2);
  return std::min(settled(guess, runs.jumps), most);
}

chain nightly_chain(std::span<const observation> runs) {
  chain nights;
  nights.jumps.reserve(runs.size());
  nights.spikes.reserve(runs.size());
  for (std::size_t i = 1; i < runs.size(); ++i) {
    if (runs[i].setup != runs[i - 1].setup) continue;
    nights.add(i > 1 && runs[i - 2].setup == runs[i].setup ? &runs[i - 2] : nullptr, runs[i - 1],
               runs[i]);
  }
  return nights;
}

}  // namespace

double deviation_between(std::span<const observation> runs) {
  chain nights = nightly_chain(runs);
  return deviation_of(nights);
}

double second_largest_jump(std::span<const observation> runs) {
  chain nights = nightly_chain(runs);
  if (nights.jumps.size() < 2) return 0;
  std::ranges::nth_element(nights.jumps, nights.jumps.begin() + 1, std::greater{});
  return nights.jumps[1];
}

jump_noise noise_of_jumps(std::span<const observation> runs, bool is_quiet_kind,
                          const run_pair_test& ran_same_code) {
  chain on_card;
  std::vector<double> card_jumps;
  std::vector<double> proven_spikes;
  std::vector<double> likely_spikes;
  std::vector<const observation*> before(runs.size());
  const double largest_kernel_spike =
      runs.size() > runs_that_show_noise ? 0.085 : step_critical * kernel_run_deviation;
  const double widest_cards = is_quiet_kind ? unknown_kernel_card_margin : unknown_host_card_margin;
  for (std::size_t i = 1; i < runs.size(); ++i) {
    const observation& run = runs[i];
    std::size_t last = i;
    while (last > 0 && runs[last - 1].card != run.card) --last;
    if (last == 0 && runs[i - 1].setup == run.setup)
      card_jumps.push_back(std::abs(run.score - runs[i - 1].score));
    if (last-- == 0 || runs[last].setup != run.setup) continue;
    before[i] = &runs[last];
    on_card.add(before[last], runs[last], run);
    if (before[last] == nullptr) continue;
    // In a fleet, a change that lasts for one turn of the cards is a spike on each of them.
    const double height = on_card.spikes.back();
    const double among_nights = std::min(std::abs(runs[last].score - runs[last - 1].score),
                                         std::abs(runs[last].score - runs[last + 1].score));
    const bool is_taken_back =
        std::abs(run.score - before[last]->score) < height && among_nights > height / 2;
    const double spike = is_taken_back ? height : 0;
    const bool is_proven = spike > kernel_run_deviation && ran_same_code(runs[last], run);
    proven_spikes.push_back(is_proven ? spike : 0);
    likely_spikes.push_back(is_quiet_kind && spike > largest_kernel_spike ? 0 : spike);
  }

  jump_noise noise{.runs = on_card.jumps.size(), .run_deviation = deviation_of(on_card)};
  // In a large fleet, the code has often changed by the time that a card runs again.
  const bool has_one_card = card_jumps.empty();
  const double nightly = has_one_card ? noise.run_deviation : deviation_between(runs);
  noise.run_deviation = std::min(noise.run_deviation, nightly);
  // Frequent spikes are noise too, such as those of a slow mode.
  const double likely =
      std::min(at_share(likely_spikes, spike_share) / spike_over_deviation,
               std::max(kernel_run_deviation, tail_over_core * noise.run_deviation));
  noise.run_deviation = std::max(
      {noise.run_deviation, likely, at_share(proven_spikes, spike_share) / spike_over_deviation});

  if (card_jumps.size() > 2) noise.card_deviation = settled(at_share(card_jumps, 0.5), card_jumps);
  std::erase_if(card_jumps,
                [&](double each) { return each > std::max(widest_cards, 6 * nightly); });
  std::ranges::sort(card_jumps);
  noise.cards = card_jumps.size();
  if (noise.cards == 0) return noise;
  noise.usual_card_jump = card_jumps[noise.cards / 2];
  noise.largest_card_jump = card_jumps.back();
  return noise;
}

}  // namespace perfcheck
