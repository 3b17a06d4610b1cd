#include "baselines/verdict/levels/level_model.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "baselines/verdict/constants.hpp"

namespace perfcheck {
namespace {

constexpr std::size_t unknown_of(level which) { return static_cast<std::size_t>(which); }
constexpr std::size_t current_level = unknown_of(level::current);
constexpr std::size_t agreed_level = unknown_of(level::agreed);

}  // namespace

std::size_t level_model::find_or_add(const offset& wanted) {
  for (std::size_t i = first_offset; i < offsets_.size(); ++i) {
    if (offsets_[i].id == wanted.id && offsets_[i].of == wanted.of) return i;
  }
  // An unused place, else a new one, else that of the offset which has gone longest without a run.
  const auto age = [&](const offset& each) {
    return std::pair{each.of != offset::unused,
                     &each == &setup() ? run_ : each.last_run.value_or(run_)};
  };
  auto stalest = std::ranges::min_element(offsets_.begin() + first_offset, offsets_.end(), {}, age);
  const bool has_unused = stalest != offsets_.end() && stalest->of == offset::unused;
  if (!has_unused && offsets_.size() < gaussian_state::capacity)
    stalest = offsets_.emplace(offsets_.end());
  *stalest = wanted;
  return static_cast<std::size_t>(stalest - offsets_.begin());
}

void level_model::turn_to(const observation& run, double run_variance, double card_variance) {
  run_ = run.run;
  reading_ = {run.score, run_variance};
  card_variance_ = card_variance;
  setup_ = find_or_add({offset::of_setup, run.setup});
  if (setup_is_new()) forget_setup();
  card_ = find_or_add({offset::of_card, run.card});
  if (card_is_new()) {
    ++cards_met_;
    forget_card();
  }
}

void level_model::finish_run() {
  for (offset* each : {&offsets_[card_], &offsets_[setup_]}) {
    each->last_run = run_;
    each->accepted_in_absence = 0;
    each->learnt_at = each->learnt_at.value_or(run_);
  }
  last_card_ = card_;
  last_setup_ = setup_;
}

gaussian level_model::excess_over(level which) const {
  const gaussian expected = state_.of({{unknown_of(which)}, {card_}, {setup_}});
  return {reading_.mean - expected.mean, reading_.variance + expected.variance};
}

gaussian level_model::total_excess() const {
  gaussian expected =
      card().agreed ? state_.of({{agreed_level}}) : state_.of({{agreed_level}, {card_}});
  expected.variance += (card().agreed ? card_variance_ : 0) + setup().agreed_variance;
  return {reading_.mean - expected.mean - *setup().agreed, reading_.variance + expected.variance};
}

gaussian level_model::above_agreed() const {
  return state_.of({{current_level}, {agreed_level, -1}});
}

double level_model::unexplained(std::size_t unknown) const {
  const std::optional<double>& agreed = offsets_[unknown].agreed;
  return agreed ? state_.mean(unknown) - *agreed : 0;
}

void level_model::observe() { state_.observe({{current_level}, {card_}, {setup_}}, reading_); }

void level_model::refit_current() {
  state_.assign(current_level, {{card_, -1}, {setup_, -1}}, reading_);
}

void level_model::refit_card(bool is_explained) {
  state_.assign(card_, {{current_level, -1}, {setup_, -1}}, reading_);
  offsets_[card_].agreed = is_explained ? std::nullopt : std::optional{0.0};
}

void level_model::refit_setup(bool is_proven) {
  state_.assign(setup_, {{current_level, -1}, {card_, -1}}, reading_);
  offsets_[setup_].is_proven |= is_proven;
}

void level_model::move(level which, level to, gaussian plus) {
  state_.assign(unknown_of(which), {{unknown_of(to)}}, plus);
}

void level_model::shift(level which, gaussian by) { state_.add(unknown_of(which), by); }

void level_model::forget_card() {
  offsets_[card_] = {offset::of_card, card().id};
  state_.reset(card_, {0, card_variance_});
}

// A difference between two cards may have been the old method's alone, or may stay.
void level_model::loosen_other_cards() {
  for (std::size_t i = first_offset; i < offsets_.size(); ++i) {
    if (offsets_[i].of != offset::of_card || i == card_ || offsets_[i].agreed) continue;
    const double half = (state_.mean(i) - state_.mean(card_)) / 2;
    state_.add(i, {-half, squared(half) + squared(constants::kernel_run_deviation)});
  }
}

double level_model::unexplained_slowdown() const {
  return std::max(0.0, unexplained(setup_)) + std::max(0.0, unexplained(card_)) +
         (last_card_ == card_ ? 0 : std::max(0.0, unexplained(last_card_)));
}

void level_model::move_last_card_to_setup() {
  if (last_card_ == card_ || unexplained(last_card_) <= 0) return;
  state_.add(setup_, {unexplained(last_card_)});
  offsets_[std::exchange(last_card_, card_)] = {};
}

// Until it is refitted, it is like the newest of the others.
void level_model::forget_setup() {
  offsets_[setup_] = {offset::of_setup, setup().id};
  liken_setup_to(newest_setup());
}

void level_model::liken_setup_to(std::size_t other) {
  other == setup_ ? state_.reset(setup_) : state_.assign(setup_, {{other}});
  offsets_[setup_].agreed = offsets_[other].agreed.value_or(0);
}

std::size_t level_model::newest_setup() const {
  std::size_t newest = setup_;
  for (std::size_t i = first_offset; i < offsets_.size(); ++i) {
    if (offsets_[i].of == offset::of_setup && offsets_[i].learnt_at > offsets_[newest].learnt_at)
      newest = i;
  }
  return newest;
}

void level_model::cancel_against_setup() {
  const double by_code = above_agreed().mean;
  const double shift =
      std::clamp(-unexplained_by_setup(), std::min(by_code, 0.0), std::max(by_code, 0.0));
  if (shift == 0) return;
  state_.add(current_level, {-shift});
  state_.add(setup_, {shift});
}

double level_model::untried_room_of_setup() const {
  if (setup_ == last_setup_ || setup_is_new()) return 0;
  const offset& newest = offsets_[newest_setup()];
  const bool has_missed_newest = !newest.is_proven && newest.learnt_at > setup().last_run;
  return std::max(has_missed_newest ? *setup().agreed - *newest.agreed : 0,
                  setup().is_proven ? 0 : setup().accepted_in_absence);
}

double level_model::unexplained_elsewhere() const {
  return unexplained(last_card_) - unexplained(card_) + unexplained(last_setup_) -
         unexplained(setup_);
}

void level_model::agree_to_last_offsets() {
  offsets_[last_card_].agreed.reset();
  const double accepted = unexplained(last_setup_);
  for (std::size_t i = first_offset; i < offsets_.size(); ++i) {
    offset& each = offsets_[i];
    const double shared = std::min(unexplained(i), accepted);
    if (each.of != offset::of_setup || shared <= 0) continue;
    *each.agreed += shared;
    each.accepted_in_absence += shared;
    each.agreed_variance = state_.of({{i}}).variance;
  }
}

bool level_model::may_be_code(std::size_t newer, std::size_t older, double change) const {
  const offset& late = offsets_[newer];
  const offset& early = offsets_[older];
  if (late.of != offset::of_setup || early.of != offset::of_setup || late.is_proven) return false;
  return early.last_run && late.learnt_at > early.last_run &&
         std::abs(*late.agreed - *early.agreed - change) < change / 4;
}

bool level_model::shows_accepted_step() const {
  return setup_ != last_setup_ &&
         may_be_code(newest_setup(), setup_, excess_over(level::current).mean);
}

void level_model::forget_newer_offsets() {
  for (std::size_t i = first_offset; i < offsets_.size(); ++i) {
    const bool is_settled = unexplained(i) == 0 || (unexplained(i) < 0 && !offsets_[i].ran_once());
    if (offsets_[i].of == offset::of_setup && is_settled) continue;
    const offset& own = offsets_[i].of == offset::of_card ? card() : setup();
    if (own.last_run && offsets_[i].learnt_at > own.last_run) offsets_[i] = {};
  }
}

std::vector<double> level_model::explain_newer_cards(double most) {
  std::vector<double> explained;
  for (std::size_t i = first_offset; i < offsets_.size() && !card_is_new(); ++i) {
    offset& each = offsets_[i];
    if (each.of != offset::of_card || !each.agreed) continue;
    const double size = unexplained(i);
    // No slowdown hides in a card that has twice read faster.
    const bool is_vouched_for =
        i == card_ ? size < 0 : !card().agreed && each.learnt_at > card().last_run;
    if (!is_vouched_for || size > most) continue;
    each.agreed.reset();
    explained.push_back(size);
  }
  return explained;
}

// Moves the set-up's offset into the levels, which changes no expected score. Other set-ups may
// then be as slow as this one.
void level_model::agree_to_offset(std::size_t unknown, double but_for) {
  const double size = state_.mean(unknown) - but_for;
  const double slowdown = std::max(unexplained(unknown) - but_for, 0.0);
  for (std::size_t i = 0; i < offsets_.size(); ++i) {
    if (i < first_offset) state_.assign(i, {{i}, {unknown}}, {-but_for});
    if (offsets_[i].of != offset::of_setup || i == unknown) continue;
    const double shared = std::clamp(unexplained(i), 0.0, slowdown);
    state_.assign(i, {{i}, {unknown, -1}}, {but_for});
    offsets_[i].agreed = offsets_[i].last_run ? *offsets_[i].agreed - size + shared : 0;
  }
  state_.reset(unknown, {but_for});
  offsets_[unknown].agreed = offsets_[unknown].agreed_variance = 0;
}

void level_model::agree(bool blame_the_code) {
  agree_to_offset(last_setup_);
  if (std::exchange(offsets_[last_card_].agreed, std::nullopt) && blame_the_code) {
    state_.assign(current_level, {{current_level}, {last_card_}});
    state_.reset(last_card_, {0, card_variance_});
    state_.assign(current_level, {{current_level}, {last_card_, -1}});
  }
  // A change is not the same size on every card, and a small one may be an offset learnt wrongly.
  const double gain = -above_agreed().mean;
  const double change = std::abs(gain);
  for (std::size_t i = first_offset; i < offsets_.size(); ++i) {
    offset& each = offsets_[i];
    if (may_be_code(last_setup_, i, gain)) each.accepted_in_absence += gain;
    if (each.of != offset::of_card || i == last_card_) continue;
    if (each.agreed) {
      each = {offset::of_card, each.id};
      state_.reset(i, {0, card_variance_});
    } else if (change > constants::least_card_deviation) {
      const double fresh = std::min(squared(change), card_variance_);
      // A card that is far out stays so.
      const bool is_far_out =
          std::abs(state_.mean(i)) > constants::widest_kernel_cards || fresh == 0;
      state_.assign(i, {{i, is_far_out ? 1 : std::sqrt(1 - fresh / card_variance_)}}, {0, fresh});
      each.learnt_at.reset();
    }
  }
  move(level::agreed, level::current);
}

}  // namespace perfcheck
