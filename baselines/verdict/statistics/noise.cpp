#include "baselines/verdict/statistics/noise.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace perfcheck {

void surprise_window::add(double size) {
  double& oldest = in_order_[count_ % in_order_.size()];
  const auto below = [&](double value) {
    return std::count_if(sorted_.begin(), sorted_.begin() + this->size(),
                         [&](double each) { return each < value; });
  };
  const auto leaving =
      sorted_.begin() +
      (count_ < sorted_.size() ? static_cast<std::ptrdiff_t>(count_) : below(oldest));
  const auto place = sorted_.begin() + below(size);
  *(place > leaving ? std::copy(leaving + 1, place, leaving)
                    : std::copy_backward(place, leaving, leaving + 1) - 1) = size;
  oldest = size;
  ++count_;
}

double surprise_window::deviation_at(std::size_t rank) const {
  static const auto expected = [] {
    std::array<std::array<double, constants::noise_window + 1>, constants::noise_window + 1>
        table{};
    for (std::size_t size = 1; size < table.size(); ++size) {
      for (std::size_t each = 1; each <= size; ++each) {
        table[size][each] =
            normal_quantile(0.5 + static_cast<double>(each) / static_cast<double>(2 * size + 2));
      }
    }
    return table;
  }();
  return sorted_[rank - 1] / expected[size()][rank];
}

double surprise_window::deviation(double free_up_to) const {
  if (size() < 3) return 0;
  const std::size_t middle = size() / 2;
  const std::size_t tail = std::max(middle, size() - std::min(size(), constants::spikes_ignored));
  return std::min(deviation_at(tail),
                  std::max(free_up_to, constants::tail_over_median * deviation_at(middle)));
}

estimate run_variance::of_difference(double difference, double variance) const {
  // The two sides bring at most twice this run's variance. The rest is the cards', which is stated.
  const double scale = std::max(variance / 2, total());
  const double uncertainty = squared(within) / within_freedom + squared(between) / between_freedom;
  return {difference, std::sqrt(variance),
          uncertainty > 0 ? squared(scale) / uncertainty : between_freedom};
}

run_variance run_noise::variance_of(const observation& run) {
  using namespace constants;

  const double own = squared(run.round_deviation);
  const double kept = surprises_.count() == 0 ? 1 : 1 - 1 / runs_in_a_level;
  round_squares_ = round_squares_ * kept + (run.rounds - 1) * own;
  round_weight_ = round_weight_ * kept + (run.rounds - 1);
  is_capped_ = rule_.is_exact || (run.kind == case_kind::device && run.rounds > 1);

  double pooled = 0;
  if (has_seen_rounds()) {
    const double suite =
        rule_.is_time ? squared(std::min(rule_.suite_round_deviation, quiet_round_deviation)) : 0;
    pooled =
        std::max(round_squares_ / round_weight_, (round_squares_ + suite_weight_in_rounds * suite) /
                                                     (round_weight_ + suite_weight_in_rounds));
  }
  const double drifting =
      pooled > squared(quiet_round_deviation) ? (std::sqrt(pooled) - quiet_round_deviation) / 2 : 0;
  const double presumed = rule_.is_exact ? 0
                                         : (squared(presumed_run_deviation) + squared(drifting)) *
                                               caution_after(experience());
  const double within = std::max(pooled, own) / run.rounds;
  usual_within_ = has_seen_rounds() ? pooled / run.rounds : within;
  deviation_ = learnt_deviation();
  const double learnt = squared(deviation_) - usual_within_;
  return {.within = within,
          .between = std::max(learnt, presumed),
          .within_freedom =
              has_seen_rounds() ? round_weight_ + suite_weight_in_rounds : presumed_noise_freedom,
          .between_freedom =
              learnt > presumed
                  ? learnt_noise_freedom + static_cast<double>(std::min(experience(), noise_window))
                  : presumed_noise_freedom};
}

void run_noise::learn(double surprise, bool is_step, double from_current_level) {
  if (last_step_ && -from_current_level / *last_step_ > 0.5) add(std::abs(*last_step_));
  last_step_ = is_step ? std::optional{surprise} : std::nullopt;
  // Under creep the level lags, and every surprise is alike. Their differences are free of that.
  const auto before =
      std::exchange(last_surprise_, is_step ? std::nullopt : std::optional{surprise});
  if (!is_step)
    add(before ? std::abs(surprise - *before) / std::numbers::sqrt2 : std::abs(surprise));
}

void run_noise::add(double size) {
  if (!is_capped_ || squared(size / constants::step_critical) <= squared(cap_) + usual_within_)
    surprises_.add(size);
}

run_noise run_noise::with_hindsight() const {
  run_noise wiser{rule_};
  wiser.cap_ = cap_;
  wiser.hindsight_deviation_ = learnt_deviation();
  wiser.hindsight_runs_ = surprises_.count();
  return wiser;
}

double run_noise::learnt_deviation() const {
  const double learnt =
      surprises_.count() < hindsight_runs_ ? hindsight_deviation_ : surprises_.deviation(cap_);
  return is_capped_ && learnt > cap_ ? std::min(learnt, std::sqrt(squared(cap_) + usual_within_))
                                     : learnt;
}

double card_noise::variance(case_kind kind) const {
  using namespace constants;
  const double learnt = harmless_.deviation(0);
  const double of_kernel = std::min(card_estimate_reserve * learnt, kernel_card_deviation);
  return squared(std::max(least_card_deviation, kind == case_kind::device ? of_kernel : learnt));
}

double card_noise::limit(const observation& run, case_kind kind) const {
  using namespace constants;
  const std::size_t known = all_.count() + 1;
  if (known >= cards_that_tell_for_a_kernel) {
    // Another tool's GPU time may include copies, which depend on the host far more than kernels do
    // on the card. Such a case gives itself away by differing between cards or by scattering.
    const bool is_like_a_kernel = kind == case_kind::gpu &&
                                  all_.upper_median() <= kernel_like_card_gap &&
                                  run.round_deviation <= kernel_like_round_deviation;
    if (kind == case_kind::device || is_like_a_kernel)
      return std::max(least_card_margin, (kind == case_kind::device ? 3 : 2) * all_.upper_median());
  }
  if (known >= cards_that_tell_for_any_case) return std::max(least_card_margin, 2 * all_.largest());
  return kind == case_kind::device ? unknown_kernel_card_margin : unknown_host_card_margin;
}

double caution_after(std::size_t runs) {
  constexpr std::size_t long_enough = 64;
  return runs > long_enough
             ? 0
             : std::exp2(-static_cast<double>(runs) / constants::runs_to_halve_caution);
}

}  // namespace perfcheck
