#include "baselines/verdict/levels/level_tracker.hpp"

#include <algorithm>
#include <limits>

namespace perfcheck {

level_tracker::level_tracker(const series_question& question)
    : level_tracker(question, noise_of_first_runs(question)) {}

level_tracker::level_tracker(const series_question& question, const run_noise& noise)
    : question_(question),
      noise_(noise),
      step_critical_(
          std::min(constants::step_critical, t_critical(question.rule.alarm_tail, INFINITY))) {
  turn_to(question.runs.front(), false);
  model_.refit_current();
  model_.move(level::agreed, level::current);
  finish_run();
}

run_noise level_tracker::noise_of_first_runs(const series_question& question) {
  level_tracker first_pass{question, run_noise{question.rule}};
  for (std::size_t i = 1; i + 1 < question.runs.size() && i <= constants::noise_window; ++i) {
    if (!question.are_timed_alike(question.runs[i], question.runs.front())) break;
    first_pass.turn_to(question.runs[i], false);
    first_pass.take_in();
  }
  return first_pass.noise_.with_hindsight();
}

bool level_tracker::changes_method() const {
  return last_run_ != nullptr && !question_.are_timed_alike(*run_, *last_run_);
}

// Rounds that ended early may have agreed by luck. Without a history, the next run tells.
run_variance level_tracker::first_variance_of(const observation& run) {
  run_variance variance = noise_.variance_of(run);
  if (const observation* next = &run + 1; &run != &question_.runs.back() &&
                                          next->rounds > run.rounds && run.rounds > 1 &&
                                          next->setup == run.setup) {
    variance.within = std::max(variance.within, squared(next->round_deviation) / run.rounds);
  }
  return variance;
}

void level_tracker::turn_to(const observation& run, bool may_be_fixed) {
  run_ = &run;
  may_be_fixed_ = may_be_fixed;
  if (withholds_gain_ && !may_be_fixed) {
    withholds_gain_ = false;
    if (model_.unexplained_by_setup() < 0) model_.agree_to_setup();
  }
  if (changes_method() && noise_.is_far_above(run)) noise_ = run_noise{question_.rule};
  variance_ = noise_.has_seen_rounds() ? noise_.variance_of(run) : first_variance_of(run);
  const double card_variance = question_.rule.is_exact ? 0 : cards_.variance(run.kind);
  model_.turn_to(run, variance_.total(), card_variance);
  if (begins_method()) {
    model_.liken_setup_to_last();
  } else if (model_.unexplained_by_card() != 0) {
    // What the card left unexplained is going, so it was not the card's.
    const gaussian surprise = model_.excess_over(level::current);
    if (surprise.mean * model_.unexplained_by_card() < 0 && is_surprise(surprise))
      model_.forget_card();
  }
  // A set-up's small gain counts from its second run, unless that is back where the others were.
  if (const double gain = setup_gain(); gain > 0) {
    const gaussian surprise = model_.excess_over(level::current);
    const bool was_luck = model_.setup_ran_once() && surprise.mean > gain / 2 &&
                          !is_surprise({surprise.mean - gain, surprise.variance});
    was_luck ? model_.forget_setup() : model_.agree_to_setup();
  }

  // If the room may have been the code's, and could explain much of the surprise, the set-up is a
  // newcomer again.
  if (const double room = model_.untried_room_of_setup(); room > 0) {
    const gaussian surprise = model_.excess_over(level::current);
    if (is_surprise(surprise) && is_surprise(model_.total_excess()) &&
        room > std::abs(surprise.mean) / 4)
      model_.forget_setup();
  }
  if (model_.shows_accepted_step() && is_surprise(model_.total_excess())) model_.forget_setup();
  const double unknown_card = model_.card_is_new() ? card_variance : 0;
  const double drift = (variance_.total() + unknown_card) / squared(constants::runs_in_a_level);
  model_.shift(level::current, {0, drift + (may_be_fixed ? unknown_card : 0)});
}

double level_tracker::setup_gain() const {
  const double gain = withholds_gain_ ? 0 : -model_.unexplained_by_setup();
  return gain > 0 && gain > constants::step_critical * std::sqrt(model_.setup_variance()) ? gain
                                                                                          : 0;
}

evidence level_tracker::weigh(case_kind baseline_kind) const {
  const series_rule& rule = question_.rule;
  gaussian total = model_.total_excess();
  if (begins_method() && model_.unexplained_slowdown() > 0)
    total.mean = std::max(total.mean, model_.unexplained_slowdown());
  gaussian code = model_.excess_over(level::agreed);
  // The first run of a set-up cannot show that the code has changed.
  if (model_.setup_is_new()) code.mean = model_.above_agreed().mean;
  evidence found{
      .total = variance_.of_difference(total.mean, total.variance),
      .code = variance_.of_difference(code.mean, code.variance),
      .least_change = least_change_for(rule, baseline_kind, run_->score - total.mean, run_->batch),
      .kind = baseline_kind,
      .one_round = !noise_.has_seen_rounds() && !rule.is_exact,
      .caution = rule.is_exact
                     ? 0
                     : caution_after(std::max(noise_.experience(),
                                              model_.card_is_new() ? cards_.experience() : 0)),
      .knows_noise = noise_.deviation() > 0,
      .is_kernel =
          baseline_kind == case_kind::device && run_->rounds > 1 && noise_.is_within_hardware()};
  if (found.one_round) found.recent_jump = jumps_.largest(1);
  found.knows_scatter = !found.one_round || run_->has_samples || found.knows_noise;
  if (model_.card_is_new()) {
    found.card_limit = cards_.limit(*run_, baseline_kind);
  } else if (is_uncertain_card(code)) {
    found.card_limit = constants::least_card_margin;
  }
  if (model_.setup_is_new() || model_.unexplained_by_setup() > found.least_change) {
    found.cause = model_.setup_is_proven() ? other_cause::proven_driver : other_cause::setup;
  } else if (found.card_limit || model_.unexplained_by_card() != 0) {
    found.cause = other_cause::card;
  }
  return found;
}

estimate level_tracker::above_agreed() const {
  const gaussian difference = model_.above_agreed();
  return variance_.of_difference(difference.mean, difference.variance);
}

bool level_tracker::is_uncertain_card(gaussian excess) const {
  return model_.card_is_new() ||
         (model_.knows_several_cards() &&
          excess.variance > constants::uncertain_card_variance * variance_.total());
}

// A reading that keeps the gate from passing must count as a step: taken in as noise, it would pull
// the agreed level up.
double level_tracker::step_margin(gaussian excess) const {
  const double error = std::sqrt(excess.variance);
  const double margin = run_->kind == case_kind::device
                            ? std::min(step_critical_ * error, kernel_notice_margin(error))
                            : step_critical_ * error;
  return std::max(margin,
                  model_.card_is_new() ? constants::least_card_margin : constants::rounding_slack);
}

// A fix, a revert and the end of a spike all lead back to a level that is known well.
std::optional<level> level_tracker::level_returned_to(gaussian surprise, bool is_step) const {
  const auto misfit = [](gaussian excess) { return squared(excess.mean) / excess.variance; };
  const double advantage = runs_at_level_ > 1 ? constants::return_advantage : 0;
  if (!is_step && !(misfit(surprise) > advantage)) return std::nullopt;
  for (const level earlier : {level::agreed, level::previous}) {
    if (earlier == level::previous && runs_at_previous_ == 0) break;
    const gaussian excess = model_.excess_over(earlier);
    if (is_surprise(excess) || std::abs(excess.mean) > std::abs(surprise.mean) / 2) continue;
    if (is_step || misfit(surprise) - misfit(excess) > advantage) return earlier;
  }
  return std::nullopt;
}

void level_tracker::leave_level() {
  if (runs_at_level_ > 1) {
    model_.move(level::previous, level::current);
    runs_at_previous_ = runs_at_level_;
  }
  runs_at_level_ = 0;
}

// A new set-up is blamed for all that the run shows, unless most of an open change has gone.
bool level_tracker::enter_setup() {
  const gaussian surprise = model_.excess_over(level::current);
  const double before = model_.above_agreed().mean;
  const bool moves_back = is_surprise(surprise) && is_surprise({before, surprise.variance}) &&
                          -surprise.mean / before > 0.5;
  if (moves_back) {
    leave_level();
    model_.move(level::current, level::agreed);
  }
  model_.refit_setup(false);
  return moves_back;
}

// Times of a new method say nothing of the code, so what was open or unexplained stays so. Else the
// level starts afresh, free of the old method's noise, unless the run is plainly slower.
void level_tracker::enter_method() {
  if (run_->kind == case_kind::device) model_.loosen_other_cards();
  withholds_gain_ = may_be_fixed_;
  if (may_be_fixed_) return model_.refit_setup(false);
  model_.move_last_card_to_setup();
  const double inherited = std::max(0.0, model_.unexplained_by_setup());
  leave_level();
  model_.move(level::current, level::agreed);
  const gaussian surprise = model_.excess_over(level::current);
  model_.refit_setup(false);
  if (surprise.mean < 0 || !is_surprise(surprise)) model_.agree_to_setup(inherited);
}

bool level_tracker::explain(gaussian surprise, bool expect_step) {
  const bool is_step = is_surprise(surprise);
  if (const auto earlier = level_returned_to(surprise, is_step)) {
    if (is_step) model_.forget_newer_offsets();
    const std::size_t runs_there = earlier == level::previous ? runs_at_previous_ : 1;
    model_.move(level::current, *earlier);
    runs_at_level_ = runs_there;
    learn_noise(surprise, model_.excess_over(level::current), false);
    model_.observe();
    return true;
  }

  // Kernels are never far faster on a card, so their larger gains are the code's.
  const bool is_kernel_gain = surprise.mean < 0 && run_->kind == case_kind::device;
  const bool could_be_card =
      model_.card_is_new() &&
      std::abs(surprise.mean) <=
          (is_kernel_gain ? constants::widest_kernel_cards : cards_.limit(*run_, run_->kind));
  learn_noise(surprise, surprise, is_step);
  if (!is_step && (!expect_step || model_.card_is_new())) {
    const double most = run_->kind == case_kind::device ? constants::widest_kernel_cards
                                                        : std::numeric_limits<double>::infinity();
    for (const double offset : model_.explain_newer_cards(most)) {
      if (offset > 0) cards_.proved_harmless(offset);
    }
    model_.observe();
  } else if (could_be_card) {
    model_.refit_card(false);
  } else {
    leave_level();
    if (is_step) model_.forget_newer_offsets();
    model_.refit_current();
    return true;
  }
  return false;
}

bool level_tracker::take_in(bool expect_step) {
  bool starts_level = false;
  if (!model_.setup_is_new()) {
    starts_level = explain(model_.excess_over(level::current), expect_step);
  } else if (changes_method()) {
    enter_method();
  } else {
    starts_level = enter_setup();
  }
  if (!withholds_gain_ && (starts_level || model_.unexplained_by_setup() < 0))
    model_.cancel_against_setup();
  finish_run();
  return starts_level;
}

// Pairs tell where the code is. What the run read beyond that comes from its card or set-up.
bool level_tracker::take_in(const paired_observation& pairs, gaussian above_agreed,
                            const observation& baseline) {
  const gaussian before = model_.above_agreed();
  const bool starts_level =
      is_surprise({above_agreed.mean - before.mean, above_agreed.variance + before.variance});
  if (starts_level) leave_level();
  withholds_gain_ = false;
  model_.move(level::current, level::agreed, above_agreed);

  const gaussian rest = model_.excess_over(level::current);
  const double again =
      rest.mean + question_.rule.scale.score_of(pairs.found.candidate_value) - run_->score;
  const bool is_unfamiliar =
      model_.card_is_new() || model_.setup_is_new() || model_.unexplained_by_card() != 0;
  // Unless the pairs read it too, it was a bad night.
  const bool lasts = pairs.is_on_runs_card ? again / rest.mean > 0.5 : is_unfamiliar;
  if (!question_.have_like_workloads(baseline, *run_)) {
    // Another problem takes another time, which is no slowdown.
    model_.refit_setup(true);
    model_.agree_to_setup();
  } else if (model_.setup_is_new() ||
             (baseline.setup != run_->setup && (lasts || !is_surprise(rest)))) {
    model_.refit_setup(true);
    if (model_.unexplained_by_setup() < 0) model_.agree_to_setup();
    model_.cancel_against_setup();
  } else if (model_.unexplained_by_card() != 0 || (is_surprise(rest) && lasts)) {
    if (is_unfamiliar) cards_.proved_harmless(rest.mean + model_.unexplained_by_card());
    model_.refit_card(true);
  } else if (!is_surprise(rest)) {
    model_.observe();
  }
  finish_run();
  return starts_level;
}

void level_tracker::learn_noise(gaussian surprise, gaussian residual, bool is_step) {
  if (model_.card_is_new()) {
    const double limit = cards_.limit(*run_, run_->kind);
    const double offset =
        residual.mean * std::sqrt(cards_.variance(run_->kind) / residual.variance);
    if (!is_step || (residual.mean < 0 && residual.mean > -limit)) cards_.proved_harmless(offset);
    if (std::abs(residual.mean) <= limit) cards_.met(residual.mean);
  } else if (!is_uncertain_card(residual)) {
    const double own_share =
        residual.variance > 0 ? std::sqrt(variance_.total() / residual.variance) : 1;
    const bool is_beyond_hardware =
        is_step && std::abs(residual.mean) > constants::kernel_run_deviation;
    if (is_beyond_hardware && last_run_->card == run_->card && question_.ran_same_code &&
        question_.ran_same_code(last_run_->run, run_->run)) {
      noise_.allow_up_to(std::abs(residual.mean));
    }
    if (!noise_.has_seen_rounds()) jumps_.add(std::abs(run_->score - last_run_->score));
    noise_.learn(residual.mean * own_share, is_step, surprise.mean * own_share);
  }
}

void level_tracker::finish_run() {
  // A faster set-up needs no acceptance, and must not make room for a slowdown.
  if (setup_gain() > constants::widest_kernel_cards) model_.agree_to_setup();
  model_.finish_run();
  last_run_ = run_;
  ++runs_at_level_;
}

void level_tracker::agree(bool blame_the_code) {
  agreed_moves_ += model_.above_agreed().mean + (blame_the_code ? model_.unexplained_by_card() : 0);
  model_.agree(blame_the_code);
}

void level_tracker::move_agreed(double difference) {
  agreed_moves_ += difference;
  model_.shift(level::agreed, {difference, variance_.total()});
}

double level_tracker::slowdown() const {
  const double by_setup = model_.unexplained_by_setup();
  return model_.above_agreed().mean + (withholds_gain_ ? std::max(by_setup, 0.0) : by_setup) +
         model_.unexplained_by_card();
}

double level_tracker::luck() const {
  if (runs_at_level_ > 1 || runs_at_previous_ < constants::runs_that_establish) return 0;
  return std::max(0.0, -model_.excess_over(level::previous).mean);
}

}  // namespace perfcheck
