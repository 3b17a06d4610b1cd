#include "baselines/verdict/statistics/noise.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "baselines/record/summaries.hpp"
#include "baselines/verdict/constants.hpp"
#include "baselines/verdict/statistics/margins.hpp"

namespace perfcheck {
namespace {

using namespace constants;

double caution_after(std::size_t runs) {
  return std::exp2(-static_cast<double>(runs) / runs_to_halve_caution);
}

double freedom_after(std::size_t jumps) {
  return learnt_noise_freedom + freedom_of_a_jump * static_cast<double>(jumps);
}

// Kernels and counts: until many runs say otherwise, more than hardware's noise is the code.
bool is_quiet_kind(const observation& run, const series_rule& rule) {
  return rule.is_exact || (run.kind == case_kind::device && run.rounds > 1);
}

}  // namespace

estimate run_variance::of_difference(double difference, double variance,
                                     bool is_on_new_card) const {
  const double of_card = is_on_new_card ? card : 0;
  // The two sides bring at most twice this run's variance. The rest is stated.
  const double scale = std::max(variance / 2, total() + of_card);
  const double uncertainty = squared(within) / within_freedom + squared(between) / between_freedom +
                             squared(of_card) / card_freedom;
  return {difference, std::sqrt(variance),
          uncertainty > 0 ? squared(scale) / uncertainty : between_freedom};
}

series_noise::series_noise(std::span<const observation> runs, const series_rule& rule,
                           const code_history& code)
    : runs_(runs), rule_(rule), code_(code) {}

// It is done anew after a large jump, and else only now and then.
void series_noise::learn_from_jumps(const observation& run) {
  const auto position = static_cast<std::size_t>(&run - runs_.data());
  const std::size_t end =
      std::max(position, first_ > 0 ? 0 : std::min(runs_.size() - 1, noise_window));
  if (end == learnt_) return;
  const bool is_due = end - first_ <= noise_window ||
                      end - learnt_ >= std::min(end - first_, 2 * jump_window) / 4 ||
                      std::abs(runs_[end - 1].score - runs_[end - 2].score) >
                          std::max(rule_.threshold / 2, step_critical * deviation_on(true));
  if (!is_due) return;
  learnt_ = end;
  const std::size_t start = std::max(first_, end - std::min(end, jump_window));
  jumps_ = noise_of_jumps(runs_.subspan(start, end - start), is_quiet_kind(run, rule_), code_);
}

double series_noise::pooled_round_variance(const observation& run) {
  const double kept = &run - &runs_[first_] < 2 ? 1 : 1 - 1 / runs_in_a_level;
  // One bad night must not widen the margins of the next ones.
  const double most = kept < 1 && has_seen_rounds()
                          ? squared(step_critical) * std::max(round_squares_ / round_weight_,
                                                              squared(quiet_round_deviation))
                          : INFINITY;
  round_squares_ =
      round_squares_ * kept + (run.rounds - 1) * std::min(squared(run.round_deviation), most);
  round_weight_ = round_weight_ * kept + (run.rounds - 1);
  if (!has_seen_rounds()) return 0;
  const double suite =
      rule_.is_time ? squared(std::min(rule_.suite.round_deviation, quiet_round_deviation)) : 0;
  return std::max(
      round_squares_ / round_weight_,
      (round_squares_ + suite_weight_in_rounds * suite) / (round_weight_ + suite_weight_in_rounds));
}

// The first runs have no history to show them up, so the next ones do: rounds may have agreed by
// luck and ended early, or a run may be one of the suite's spikes.
double series_noise::early_variance(const observation& run) const {
  const std::span<const observation> early =
      runs_.subspan(first_, std::min<std::size_t>(7, runs_.size() - first_));
  if (&run >= &early[early.size() / 2] || early.back().setup != early.front().setup) return 0;
  const observation& next = *(&run + 1);
  const bool ended_early = &run == early.data() && next.rounds > run.rounds && run.rounds > 1;
  std::vector<double> scores;
  for (const observation& each : early) {
    if (each.card == run.card) scores.push_back(each.score);
  }
  const double distance = std::abs(run.score - median_of(std::move(scores)));
  const bool is_spike =
      distance > 2 * deviation_ && distance < spike_margin(rule_.suite, deviation_);
  return std::max(ended_early ? squared(next.round_deviation) / run.rounds : 0,
                  is_spike ? squared(3 * distance) : 0);
}

run_variance series_noise::turn_to(const observation& run, bool changes_method) {
  if (changes_method && run.kind == case_kind::device && run.rounds > 1 &&
      round_squares_ > squared(2 * run.round_deviation) * round_weight_) {
    first_ = &run - runs_.data();
    round_squares_ = round_weight_ = 0;
    learnt_ = 0;
  }
  learn_from_jumps(run);
  const double pooled = pooled_round_variance(run);
  const double own = std::max(pooled, squared(run.round_deviation)) / run.rounds;
  const double usual = has_seen_rounds() ? pooled / run.rounds : own;
  const auto capped = [&](double deviation, std::size_t jumps, double cap) {
    const bool is_capped = is_quiet_kind(run, rule_) && jumps < runs_that_show_noise;
    return is_capped ? std::min(deviation, std::sqrt(squared(cap) + usual)) : deviation;
  };
  deviation_ = capped(jumps_.run_deviation, jumps_.runs + jumps_.cards, kernel_run_deviation);

  const double drifting = std::max(0.0, std::sqrt(pooled) - quiet_round_deviation) / 2;
  const double presumed =
      rule_.is_exact ? 0 : (squared(presumed_run_deviation) + squared(drifting)) * caution(false);
  const double learnt = squared(deviation_) - usual;
  run_variance variance{
      .within = std::max(own, early_variance(run)),
      .between = std::max({learnt, presumed, squared(rule_.least_run_deviation)}),
      .within_freedom =
          has_seen_rounds() ? round_weight_ + suite_weight_in_rounds : presumed_noise_freedom,
      .between_freedom = learnt > presumed ? freedom_after(jumps_.runs) : presumed_noise_freedom};

  const double spread = capped(jumps_.card_deviation, jumps_.cards, kernel_card_deviation);
  const double of_cards = squared(spread) - usual - variance.between;
  // A history tells the spread only roughly, and one as small as a kernel's can afford a reserve.
  const double stated =
      rule_.is_exact ? 0
                     : std::clamp(squared(card_estimate_reserve) * of_cards,
                                  squared(least_card_deviation), squared(kernel_card_deviation));
  variance.card = std::max(stated, of_cards);
  variance.card_freedom =
      of_cards > squared(card_estimate_reserve) * stated ? freedom_after(jumps_.cards) : INFINITY;
  return variance;
}

double series_noise::deviation_on(bool is_new_card) const {
  const bool is_known = is_new_card && jumps_.cards >= runs_that_show_noise;
  return std::max(deviation_, is_known ? jumps_.card_deviation : 0);
}

double series_noise::caution(bool is_on_new_card) const {
  return rule_.is_exact ? 0
                        : caution_after(std::max(jumps_.runs, is_on_new_card ? jumps_.cards : 0));
}

double series_noise::card_limit(const observation& run, case_kind kind) const {
  const std::size_t known = jumps_.cards + 1;
  // Another tool's GPU time may include copies, which depend on the host far more than kernels do
  // on the card. Such a case gives itself away by differing between cards or by scattering.
  const bool is_like_a_kernel = kind == case_kind::gpu &&
                                jumps_.usual_card_jump <= kernel_like_card_gap &&
                                run.round_deviation <= kernel_like_round_deviation;
  if (known > 1 && (kind == case_kind::device || is_like_a_kernel))
    return std::max(least_card_margin, (is_like_a_kernel ? 2 : 3) * jumps_.usual_card_jump);
  if (known >= cards_that_tell_for_any_case)
    return std::max(least_card_margin, 2 * jumps_.largest_card_jump);
  return kind == case_kind::device ? unknown_kernel_card_margin : unknown_host_card_margin;
}

}  // namespace perfcheck
