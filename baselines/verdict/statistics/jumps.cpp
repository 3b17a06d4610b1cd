#include "baselines/verdict/statistics/jumps.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "baselines/verdict/constants.hpp"

namespace perfcheck {
namespace {

using namespace constants;

double at_share(std::vector<double>& values, double share) {
  if (values.empty()) return 0;
  const auto place =
      values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

// How far a run lies outside its two neighbours. Steps and creep have no such height.
double spike_height(double before, double score, double after) {
  return std::max({0.0, score - std::max(before, after), std::min(before, after) - score});
}

// Scores in their order, in stretches that can be held against each other.
class chain {
 public:
  explicit chain(std::size_t runs) {
    levels_.reserve(runs);
    costs_.reserve(runs);
    spikes_.reserve(runs);
  }

  void add(double score, bool continues) {
    if (continues && std::isfinite(costs_.back()))
      spikes_.push_back(spike_height(levels_.end()[-2].mean, levels_.back().mean, score));
    levels_.push_back({score, 1});
    costs_.push_back(continues ? cost_of_joining(levels_.size() - 1) : INFINITY);
    jumps_ += continues ? 1 : 0;
  }

  bool shows_noise() const { return spikes_.size() > 1; }

  // Of a run about the level of its time. Each run starts as a level, and the closest neighbours
  // are joined until all are. The stage that fits best for its number of steps tells steps from
  // noise.
  double deviation() && {
    // The first few may be close by luck.
    const int fewest_joins = std::max(jumps_ / 4, std::min((jumps_ + 1) / 2, 4));
    double squares = 0;
    double least_misfit = INFINITY;
    double variance = 0;
    for (int joins = 1; joins <= jumps_; ++joins) {
      squares += join_closest();
      if (joins < fewest_joins) continue;
      // Where most jumps would be steps, the others may well be small by luck.
      const int steps = jumps_ - joins;
      const double misfit = jumps_ / 2.0 * std::log(squares / joins) +
                            cost_of_a_step * (steps + std::max(0, steps - joins));
      if (misfit >= least_misfit) continue;
      least_misfit = misfit;
      variance = squares / joins;
    }
    // Creep looks like noise about a stair, but has no spikes. In normal noise, the spike at this
    // rank is 1.3 deviations.
    return std::min(std::sqrt(variance), shows_noise() ? 3 * at_share(spikes_, 0.85) : INFINITY);
  }

 private:
  struct level {
    double mean;
    double runs;
  };

  // With the level before it, as what that adds to the sum of squares.
  double cost_of_joining(std::size_t second) const {
    const level& one = levels_[second - 1];
    const level& other = levels_[second];
    return squared(one.mean - other.mean) * one.runs * other.runs / (one.runs + other.runs);
  }

  double join_closest() {
    const auto closest = std::ranges::min_element(costs_);
    const double cost = *closest;
    const auto place = closest - costs_.begin();
    const level second = levels_[place];
    level& joined = levels_[place - 1];
    joined.runs += second.runs;
    joined.mean += (second.mean - joined.mean) * second.runs / joined.runs;
    levels_.erase(levels_.begin() + place);
    costs_.erase(closest);
    for (const auto each : {place - 1, place}) {
      if (each < std::ssize(costs_) && std::isfinite(costs_[each]))
        costs_[each] = cost_of_joining(each);
    }
    return cost;
  }

  std::vector<level> levels_;
  std::vector<double> costs_;  // of joining each level to the one before
  std::vector<double> spikes_;
  int jumps_ = 0;
};

template <typename Continues>
double deviation_along(std::span<const observation> runs, Continues continues) {
  chain all{runs.size()};
  for (std::size_t i = 0; i < runs.size(); ++i)
    all.add(runs[i].score,
            i > 0 && runs[i].setup == runs[i - 1].setup && continues(runs[i - 1], runs[i]));
  return all.shows_noise() ? std::move(all).deviation() : 0;
}

double deviation_on_cards(std::span<const observation> runs) {
  std::vector<observation> by_card{runs.begin(), runs.end()};
  std::ranges::stable_sort(by_card, {}, &observation::card);
  return deviation_along(by_card, [](auto& one, auto& next) { return one.card == next.card; });
}

// By run: the one before it on its card, if any.
using card_history = std::vector<const observation*>;

card_history earlier_on_card(std::span<const observation> runs) {
  card_history earlier(runs.size());
  for (std::size_t i = 1; i < runs.size(); ++i) {
    std::size_t last = i;
    while (last > 0 && runs[last - 1].card != runs[i].card) --last;
    if (last > 0) earlier[i] = &runs[last - 1];
  }
  return earlier;
}

bool follows(const observation* earlier, const observation& run) {
  return earlier != nullptr && earlier->setup == run.setup;
}

// Frequent spikes are noise too, such as those of a slow mode.
double with_spikes(double core, std::span<const observation> runs, const card_history& earlier,
                   bool is_quiet_kind, const code_history& code) {
  const double largest_kernel_spike =
      runs.size() > runs_that_show_noise ? 0.085 : step_critical * kernel_run_deviation;
  std::vector<double> proven;
  std::vector<double> likely;
  for (std::size_t i = 1; i < runs.size(); ++i) {
    const observation& after = runs[i];
    if (!follows(earlier[i], after)) continue;
    const observation* peak = earlier[i];
    const observation* before = earlier[peak - runs.data()];
    if (!follows(before, *peak)) continue;
    // In a fleet, a change that lasts for one turn of the cards is a spike on each of them.
    const double height = spike_height(before->score, peak->score, after.score);
    const double among_nights =
        std::min(std::abs(peak->score - peak[-1].score), std::abs(peak->score - peak[1].score));
    const bool is_taken_back =
        std::abs(after.score - before->score) < height && among_nights > height / 2;
    const double spike = is_taken_back ? height : 0;
    const bool is_proven =
        spike > kernel_run_deviation && code.compare(peak->run, after.run) != sameness::nothing;
    proven.push_back(is_proven ? spike : 0);
    likely.push_back(is_quiet_kind && spike > largest_kernel_spike ? 0 : spike);
  }
  const double most_unproven = std::max(kernel_run_deviation, tail_over_core * core);
  return std::max({core,
                   std::min(at_share(likely, spike_share) / spike_over_deviation, most_unproven),
                   at_share(proven, spike_share) / spike_over_deviation});
}

// A jump over `widest` is the code's.
void add_new_cards(jump_noise& noise, std::span<const observation> runs,
                   const card_history& earlier, double widest) {
  chain newcomers{runs.size()};
  std::vector<double> jumps;
  std::size_t last_newcomer = SIZE_MAX;
  for (std::size_t i = 1; i < runs.size(); ++i) {
    if (earlier[i] != nullptr || !follows(&runs[i - 1], runs[i])) continue;
    jumps.push_back(std::abs(runs[i].score - runs[i - 1].score));
    if (std::exchange(last_newcomer, i) != i - 1) newcomers.add(runs[i - 1].score, false);
    newcomers.add(runs[i].score, true);
  }
  if (jumps.size() > 2) noise.card_deviation = std::move(newcomers).deviation();
  std::erase_if(jumps, [&](double each) { return each > widest; });
  std::ranges::sort(jumps);
  noise.cards = jumps.size();
  if (jumps.empty()) return;
  noise.usual_card_jump = jumps[jumps.size() / 2];
  noise.largest_card_jump = jumps.back();
}

}  // namespace

double deviation_between(std::span<const observation> runs) {
  return deviation_along(runs, [](auto&, auto&) { return true; });
}

double second_largest_jump(std::span<const observation> runs) {
  std::vector<double> jumps;
  for (std::size_t i = 1; i < runs.size(); ++i) {
    if (runs[i].setup == runs[i - 1].setup)
      jumps.push_back(std::abs(runs[i].score - runs[i - 1].score));
  }
  if (jumps.size() < 2) return 0;
  std::ranges::nth_element(jumps, jumps.begin() + 1, std::greater{});
  return jumps[1];
}

jump_noise noise_of_jumps(std::span<const observation> runs, bool is_quiet_kind,
                          const code_history& code) {
  const card_history earlier = earlier_on_card(runs);
  jump_noise noise;
  for (std::size_t i = 0; i < runs.size(); ++i) noise.runs += follows(earlier[i], runs[i]) ? 1 : 0;
  // In a large fleet, the code has often changed by the time that a card runs again.
  const double nightly = deviation_between(runs);
  const double core =
      noise.runs + 1 == runs.size() ? nightly : std::min(deviation_on_cards(runs), nightly);
  noise.run_deviation = with_spikes(core, runs, earlier, is_quiet_kind, code);

  const double widest_cards = is_quiet_kind ? unknown_kernel_card_margin : unknown_host_card_margin;
  add_new_cards(noise, runs, earlier, std::max(widest_cards, 6 * nightly));
  return noise;
}

}  // namespace perfcheck
