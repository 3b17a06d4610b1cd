#pragma once

#include <span>

#include "baselines/verdict/statistics/jumps.hpp"

namespace perfcheck {

// The variance of one run's level, in parts, each with its degrees of freedom.
struct run_variance {
  double within = 0;  // what its rounds explain
  double between = 0;
  double card = 0;  // of a new card's offset
  double within_freedom = 1;
  double between_freedom = 1;
  double card_freedom = 1;

  double total() const { return within + between; }  // on one card
  // Of a difference that has this run in it, with Satterthwaite's degrees of freedom.
  estimate of_difference(double difference, double variance, bool is_on_new_card) const;
};

// How much a series' runs differ by chance, as known at each of them. The first runs are given the
// noise that all of them show, so that what was chance in the first nights does not become a level.
class series_noise {
 public:
  // The last run is the candidate, and never teaches.
  series_noise(std::span<const observation> runs, const series_rule& rule,
               const code_history& code);

  // Call it for each run in turn. A new timing method may shed the noise of the old one.
  run_variance turn_to(const observation& run, bool changes_method);

  double deviation() const { return deviation_; }  // of one run's level; 0 while unknown
  // The same, on the run's card if that is new.
  double deviation_on(bool is_new_card) const;
  bool has_seen_rounds() const { return round_weight_ > 0; }
  // How much the stated margins still count, from 1 down.
  double caution(bool is_on_new_card) const;
  double card_limit(const observation& run, case_kind kind) const;  // of what a new card could add

 private:
  void learn_from_jumps(const observation& run);
  double pooled_round_variance(const observation& run);
  double early_variance(const observation& run) const;

  std::span<const observation> runs_;
  const series_rule& rule_;
  const code_history& code_;
  std::size_t first_ = 0;   // since the noise was last shed
  std::size_t learnt_ = 0;  // `jumps_` is of the runs before this one
  jump_noise jumps_;
  double deviation_ = 0;
  double round_squares_ = 0;
  double round_weight_ = 0;
};

}  // namespace perfcheck
