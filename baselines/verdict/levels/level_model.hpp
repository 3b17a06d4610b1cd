#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "baselines/verdict/levels/gaussian_state.hpp"
#include "baselines/verdict/statistics/evidence.hpp"

namespace perfcheck {

enum class level : std::size_t {
  current,
  agreed,
  previous,  // the last that lasted, before the current one
};

//     score of a run = current level + offset of its card + offset of its set-up + noise
//
// This holds the unknowns and the ways to change them. `series_fit` decides which to use.
class level_model {
 public:
  // "The run" below is the one that this names. Its card and set-up stay new until `finish_run`.
  void turn_to(const observation& run, double run_variance, double card_variance);
  void finish_run();

  bool card_is_new() const { return !card().last_run; }
  bool setup_is_new() const { return !setup().last_run; }
  bool knows_several_cards() const { return cards_met_ > 1; }
  bool setup_ran_once() const { return setup().ran_once(); }
  bool setup_is_proven() const { return setup().is_proven; }

  gaussian excess_over(level which) const;  // of the run, once its offsets are taken out
  gaussian total_excess() const;            // over the agreed level, unexplained offsets left in
  gaussian above_agreed() const;            // of the current level
  // The part of an offset that is not agreed to, because the code could as well be its cause.
  double unexplained_by_card() const { return unexplained(card_); }
  double unexplained_by_setup() const { return unexplained(setup_); }
  double setup_variance() const { return state_.of({{setup_}}).variance; }

  // Four ways to take the run in: as expected, or as a fresh start for one of the unknowns.
  void observe();
  void refit_current();
  void refit_card(bool is_explained);
  void refit_setup(bool is_proven);

  void move(level which, level to, gaussian plus = {});
  void shift(level which, gaussian by);
  void forget_card();
  void forget_setup();
  // Where the current level and the set-up's unexplained offset are opposite, neither is real.
  void cancel_against_setup();
  // How much slower than another the set-up was allowed to be, if it has not run since.
  double untried_room_of_setup() const;
  // Whether the run is slower by just what was accepted for a set-up that came in its absence.
  bool shows_accepted_step() const;
  // After a step: what was learnt since this card or set-up last ran may have had the step in it.
  void forget_newer_offsets();
  // After no step: this card vouches for the code, so newer cards are as far out as they read.
  // Returns the offsets that it explained, none of which is above `most`.
  std::vector<double> explain_newer_cards(double most);
  // All of the set-up's offset, but for a part that is to stay unexplained.
  void agree_to_setup(double but_for = 0) { agree_to_offset(setup_, but_for); }

  // For the first run of a timing method, which carries on from the run before it.
  void liken_setup_to_last() { liken_setup_to(last_setup_); }
  void loosen_other_cards();
  double unexplained_slowdown() const;  // of this run's set-up and card, and the last run's card
  void move_last_card_to_setup();       // what it left unexplained

  // How much more is unexplained on the last finished run's card and set-up than on this run's.
  double unexplained_elsewhere() const;
  void agree_to_last_offsets();
  // Agrees to what the last finished run read. What its card left unexplained becomes the code's or
  // the card's.
  void agree(bool blame_the_code);

 private:
  struct offset {
    enum { unused, of_card, of_setup } of = unused;
    std::uint32_t id = 0;
    std::optional<std::uint32_t> last_run;
    std::optional<std::uint32_t> learnt_at;
    std::optional<double> agreed;    // none for a card whose whole offset is taken as its own
    double agreed_variance = 0;      // where that is an estimate
    bool is_proven = false;          // pairs measured it
    double accepted_in_absence = 0;  // since it last ran, on a run of another set-up

    bool ran_once() const { return last_run == learnt_at; }
  };
  static constexpr std::size_t first_offset = 3;  // the levels come first

  const offset& card() const { return offsets_[card_]; }
  const offset& setup() const { return offsets_[setup_]; }
  double unexplained(std::size_t unknown) const;
  std::size_t find_or_add(const offset& wanted);
  std::size_t newest_setup() const;
  void liken_setup_to(std::size_t other);
  void agree_to_offset(std::size_t unknown, double but_for = 0);
  // Whether what was accepted for a newer set-up matches a change of the code that shows only now.
  bool may_be_code(std::size_t newer, std::size_t older, double change) const;

  gaussian_state state_;
  std::vector<offset> offsets_ = std::vector<offset>(first_offset);  // by unknown
  std::uint32_t run_ = 0;
  gaussian reading_;
  double card_variance_ = 0;
  std::size_t card_ = 0;
  std::size_t setup_ = 0;
  std::size_t last_card_ = 0;
  std::size_t last_setup_ = 0;
  int cards_met_ = 0;
};

}  // namespace perfcheck
