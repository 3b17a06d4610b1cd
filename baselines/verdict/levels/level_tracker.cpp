#include "baselines/verdict/levels/level_tracker.hpp"

#include <algorithm>
#include <limits>

#include "baselines/verdict/constants.hpp"

namespace perfcheck {

level_tracker::level_tracker(const series_question& question)
    : question_(question),
      noise_(question.runs, question.rule, question.code),
      step_critical_(
          std::min(constants::step_critical, t_critical(question.rule.alarm_tail, INFINITY))),
      interval_critical_(t_critical(question.rule.suite.interval_tail(), INFINITY)) {
  turn_to(question.runs.front());
  model_.refit_current();
  model_.move(level::agreed, level::current);
  finish_run();
}

bool level_tracker::changes_method() const {
  return last_run_ != nullptr && !question_.are_timed_alike(*run_, *last_run_);
}

void level_tracker::turn_to(const observation& run) {
  run_ = &run;
  variance_ = noise_.turn_to(run, changes_method());
  model_.turn_to(run, variance_.total(), variance_.card, links_.turn_to(run, changes_method()));
}

void level_tracker::account_for_machine(const std::optional<open_regression>& open) {
  const gaussian surprise = model_.excess_over(level::current);
  is_link_ = links_.needs_link(step_margin(surprise));
  if (!open) links_.forget_possible_fixes();
  // What the card left unexplained is going, so it was not the card's.
  if (!is_link_ && surprise.mean * model_.unexplained_by_card() < 0 && is_surprise(surprise))
    model_.forget_card();
  is_on_new_card_ = model_.card_is_new();
  let_level_drift(open.has_value());
  if (is_link_) link_segment(open);
}

// The current level may move a little with each run, which reveals creep. Once the code has stayed
// the same for long enough to be known, what still moves is the machine, and all levels go with it.
void level_tracker::let_level_drift(bool regression_is_open) {
  using constants::runs_in_a_level;
  const bool is_same = question_.code.compare(last_run_->run, run_->run) != sameness::nothing;
  runs_of_same_code_ = is_same ? runs_of_same_code_ + 1 : 0;
  const double unknown_card = model_.card_is_new() ? variance_.card : 0;
  if (runs_of_same_code_ > runs_in_a_level && !regression_is_open)
    return model_.let_all_levels_drift(variance_.total() / runs_in_a_level);
  const double drift = (variance_.total() + unknown_card) / squared(runs_in_a_level);
  // A new card could hide a kernel's fix.
  model_.shift(level::current,
               {0, drift + (regression_is_open
                                ? std::min(unknown_card, squared(constants::kernel_card_deviation))
                                : 0)});
}

void level_tracker::link_segment(const std::optional<open_regression>& open) {
  // What an upgrade lost, no change of the code is presumed to have won back.
  const bool asks_others = !open || !open->is_upgrades_doing;
  if (changes_method() && run_->kind == case_kind::device) model_.loosen_other_cards();
  const auto margin = [&] { return step_margin(model_.excess_over(level::current)); };
  const std::uint32_t followed = links_.choose_predecessor(margin());
  shows_fix_ = links_.link(
      {.margin = margin(),
       .changes_method = changes_method(),
       .has_same_inputs = question_.code.compare(last_run_->run, run_->run) == sameness::inputs,
       .regression_is_open = open.has_value(),
       .on_other_cases = asks_others ? question_.effect_on_others(*run_, followed) : std::nullopt});
  if (shows_fix_) runs_at_level_ = 0;
}

// A step is not the code's if the card has run the same inputs before. But it may show that the
// level was wrong: it leads back to a known one, or down from one that rests on a single run.
bool level_tracker::is_machines_step() const {
  const gaussian surprise = model_.excess_over(level::current);
  if (is_link_ || !is_surprise(surprise) ||
      question_.code.compare(model_.last_run_on_card().value_or(last_run_->run), run_->run) !=
          sameness::inputs)
    return false;
  if (surprise.mean < 0 && question_.suite.shift_at(run_->run) < surprise.mean / 2) return true;
  return !level_returned_to(surprise, true) && (surprise.mean > 0 || runs_at_level_ > 1);
}

evidence level_tracker::weigh(case_kind baseline_kind) const {
  const series_rule& rule = question_.rule;
  const bool is_machine = is_machines_step();
  const gaussian total = model_.excess_with_unexplained();
  gaussian code = model_.excess_over(level::agreed);
  if (is_machine) code.mean = model_.above_agreed().mean;
  evidence found{
      .total = estimate_of(total),
      .code = estimate_of(code),
      .least_change = least_change_for(rule, baseline_kind, run_->score - total.mean, run_->batch),
      .has_unchanged_code = runs_of_same_code_ > constants::runs_in_a_level,
      .kind = baseline_kind,
      .one_round = !noise_.has_seen_rounds() && !rule.is_exact,
      .caution = noise_.caution(model_.card_is_new()),
      .knows_noise = noise_.deviation() > 0,
      .run_deviation = std::sqrt(variance_.total()),
      .presumed_gain = links_.presumed_gain(),
      .unproven = links_.possible_fix()};
  if (run_->rounds > 1) found.passing_limit = passing_limit(baseline_kind, total);
  if (found.one_round) {
    const std::span before{question_.runs.data(), run_};
    found.recent_jump =
        second_largest_jump(before.last(std::min(before.size(), constants::noise_window + 1)));
  }
  found.knows_scatter = !found.one_round || run_->has_samples || found.knows_noise;
  if (model_.card_is_new()) {
    found.card_limit = noise_.card_limit(*run_, baseline_kind);
  } else if (is_uncertain_card(code)) {
    found.card_limit = constants::least_card_margin;
  }
  if (is_link_ || found.unproven > 0 || links_.unexplained() > found.least_change) {
    found.cause = links_.is_measured() ? other_cause::proven_driver : other_cause::setup;
  } else if (is_machine || (model_.unexplained_by_card() != 0 && changed_card_ == run_->card)) {
    found.cause = other_cause::machine;
  } else if (found.card_limit || model_.unexplained_by_card() != 0) {
    found.cause = other_cause::card;
  }
  return found;
}

std::optional<double> level_tracker::routine_excess() const {
  const double total = model_.excess_with_unexplained().mean;
  const double unexplained = links_.unexplained() + model_.unexplained_by_card();
  const bool is_routine =
      !is_link_ && std::abs(total) + std::abs(unexplained) <= question_.rule.threshold / 3;
  return is_routine ? std::optional{total} : std::nullopt;
}

estimate level_tracker::estimate_of(gaussian excess) const {
  return variance_.of_difference(excess.mean, excess.variance, is_on_new_card_);
}

// Beyond this a run seems slower, however large its suite and however few its rounds.
double level_tracker::passing_limit(case_kind kind, gaussian excess) const {
  if (question_.rule.is_traced_elapsed) return elapsed_limit(std::sqrt(excess.variance));
  if (kind != case_kind::device) return INFINITY;
  const double noise =
      noise_.deviation_on(model_.card_is_new()) / constants::noise_within_kernel_limit;
  return std::max(constants::kernel_limit * std::max(squared(noise), 1.0),
                  std::min(2 * std::sqrt(excess.variance), constants::scattered_kernel_limit));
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
  const double margin =
      std::min({step_critical_ * error,
                std::max(constants::slowdown_never_missed + 2 * error, interval_critical_ * error),
                passing_limit(run_->kind, excess)});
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

void level_tracker::note_step() {
  model_.forget_newer_cards();
  links_.doubt_newer_links();
}

bool level_tracker::explain(gaussian surprise, bool expect_step) {
  const bool is_drift =
      runs_of_same_code_ > 0 && std::abs(surprise.mean) < question_.rule.threshold;
  const bool is_step = is_surprise(surprise) && !is_drift;
  if (is_step && is_machines_step()) {
    changed_card_ = run_->card;
    model_.refit_card(false);
    return false;
  }
  if (const auto earlier = level_returned_to(surprise, is_step)) {
    if (is_step) note_step();
    const std::size_t runs_there = earlier == level::previous ? runs_at_previous_ : 1;
    model_.move(level::current, *earlier);
    runs_at_level_ = runs_there;
    model_.observe();
    return true;
  }

  // Kernels are never far faster on a card, so their larger gains are the code's.
  const bool is_kernel_gain = surprise.mean < 0 && run_->kind == case_kind::device;
  const bool could_be_card =
      model_.card_is_new() &&
      std::abs(surprise.mean) <=
          (is_kernel_gain ? constants::widest_kernel_cards : noise_.card_limit(*run_, run_->kind));
  if (!is_step && (!expect_step || model_.card_is_new())) {
    const double most = run_->kind == case_kind::device ? constants::widest_kernel_cards
                                                        : std::numeric_limits<double>::infinity();
    model_.explain_newer_cards(most);
    model_.observe();
  } else if (could_be_card) {
    model_.refit_card(false);
  } else {
    leave_level();
    if (is_step) note_step();
    model_.refit_current();
    return true;
  }
  return false;
}

bool level_tracker::take_in(bool expect_step) {
  const bool starts_level =
      is_link_ ? shows_fix_ : explain(model_.excess_over(level::current), expect_step);
  if (starts_level && !is_link_) links_.cancel_against_code();
  finish_run();
  return starts_level;
}

// Both sides of the pairs had the upgrade, and no card makes a kernel that much faster.
bool level_tracker::is_upgrades_gain(gaussian rest, const observation& baseline) const {
  return rest.mean < -constants::widest_kernel_cards && is_surprise(rest) &&
         (run_->kind == case_kind::device || !model_.card_is_new()) &&
         !question_.changed_dependencies(baseline, *run_).empty();
}

// Pairs tell where the code is. What the run read beyond that comes from its card or set-up.
bool level_tracker::take_in(const paired_observation& pairs, gaussian above_agreed,
                            const observation& baseline) {
  const gaussian before = model_.above_agreed();
  const bool starts_level =
      is_surprise({above_agreed.mean - before.mean, above_agreed.variance + before.variance});
  if (starts_level) leave_level();
  model_.move(level::current, level::agreed, above_agreed);

  const gaussian rest = model_.excess_over(level::current);
  const double again =
      rest.mean + question_.rule.scale.score_of(pairs.found.candidate_value) - run_->score;
  const bool is_unfamiliar = model_.card_is_new() || is_link_ || model_.unexplained_by_card() != 0;
  // Unless the pairs read it too, it was a bad night.
  const bool lasts = pairs.is_on_runs_card ? again / rest.mean > 0.5 : is_unfamiliar;
  if (is_link_ || (baseline.setup != run_->setup && (lasts || !is_surprise(rest)))) {
    links_.measure(question_.have_like_workloads(baseline, *run_));
  } else if (is_upgrades_gain(rest, baseline)) {
    agreed_moves_ += rest.mean;
    model_.shift(level::current, rest);
    model_.move(level::agreed, level::current, {-above_agreed.mean, above_agreed.variance});
  } else if (model_.unexplained_by_card() != 0 || (is_surprise(rest) && lasts)) {
    model_.refit_card(true);
  } else if (!is_surprise(rest)) {
    model_.observe();
  }
  finish_run();
  return starts_level;
}

void level_tracker::finish_run() {
  links_.finish_run();
  model_.finish_run();
  last_run_ = run_;
  ++runs_at_level_;
}

void level_tracker::agree(bool blame_the_code) {
  agreed_moves_ += model_.above_agreed().mean + (blame_the_code ? model_.unexplained_by_card() : 0);
  links_.accept();
  model_.agree(blame_the_code);
}

void level_tracker::agree_to_last_offsets() {
  links_.accept_in_absence();
  model_.agree_to_last_card();
}

double level_tracker::unexplained_elsewhere() const {
  return model_.unexplained_by_last_card() - model_.unexplained_by_card() +
         links_.unexplained_in_last() - links_.unexplained();
}

void level_tracker::move_agreed(double difference) {
  agreed_moves_ += difference;
  model_.shift(level::agreed, {difference, variance_.total()});
}

double level_tracker::slowdown() const {
  return model_.above_agreed().mean + links_.unexplained() + model_.unexplained_by_card();
}

double level_tracker::luck() const {
  if (runs_at_level_ > 1 || runs_at_previous_ < constants::runs_that_establish) return 0;
  return std::max(0.0, -model_.excess_over(level::previous).mean);
}

}  // namespace perfcheck
