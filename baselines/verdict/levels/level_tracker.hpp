#pragma once

#include "baselines/verdict/constants.hpp"
#include "baselines/verdict/levels/segment_links.hpp"
#include "baselines/verdict/levels/series_question.hpp"
#include "baselines/verdict/statistics/noise.hpp"

namespace perfcheck {

// Explains each run of a series by the model: as noise, as a step of the code, or as the offset of
// a new card or segment. It learns the noise on the way, and knows nothing of verdicts.
class level_tracker {
 public:
  // Takes in the first run.
  explicit level_tracker(const series_question& question);
  level_tracker(const level_tracker&) = delete;
  level_tracker& operator=(const level_tracker&) = delete;

  // Each run goes through these three, in this order.
  void turn_to(const observation& run);
  // Lets the levels drift, and links the run's segment if that is new or in doubt.
  void account_for_machine(const std::optional<open_regression>& open);
  evidence weigh(case_kind baseline_kind) const;
  estimate above_agreed() const { return estimate_of(model_.above_agreed()); }

  // One of these ends the run. Each returns whether a new level began.
  bool take_in(bool expect_step = false);
  bool take_in(const paired_observation& pairs, gaussian above_agreed, const observation& baseline);

  // Moves the agreed level to the current one, or by a difference.
  void agree(bool blame_the_code);
  void move_agreed(double difference);
  void agree_to_last_offsets();
  // For a level that is about to be agreed: the runs before may have missed a small step.
  void rest_on_last_run() {
    if (model_.excess_over(level::current).mean > 0) model_.refit_current();
  }

  // What an acceptance would have to cover.
  double slowdown() const;
  // How much faster than an established level the current one is, if it rests on one run.
  double luck() const;
  double net_level() const { return agreed_moves_ + model_.excess_over(level::agreed).mean; }
  std::size_t runs_at_level() const { return runs_at_level_; }
  double deviation() const { return noise_.deviation(); }
  // How much more is unexplained on the last finished run's card and segment than on this run's.
  double unexplained_elsewhere() const;
  // The run's distance from the agreed level, if that is small and nothing else is going on.
  std::optional<double> routine_excess() const;

 private:
  estimate estimate_of(gaussian excess) const;
  double passing_limit(case_kind kind, gaussian excess) const;
  bool changes_method() const;  // since the run before
  void let_level_drift(bool regression_is_open);
  bool is_uncertain_card(gaussian excess) const;
  double step_margin(gaussian excess) const;
  bool is_surprise(gaussian excess) const { return std::abs(excess.mean) > step_margin(excess); }
  std::optional<level> level_returned_to(gaussian surprise, bool is_step) const;
  bool is_machines_step() const;
  bool is_upgrades_gain(gaussian rest, const observation& baseline) const;
  void link_segment(const std::optional<open_regression>& open);
  bool explain(gaussian surprise, bool expect_step);
  void leave_level();
  void note_step();
  void finish_run();

  const series_question& question_;
  gaussian_state state_;
  level_model model_{state_};
  segment_links links_{state_, model_};
  series_noise noise_;
  double step_critical_;
  double interval_critical_;

  const observation* run_ = nullptr;
  const observation* last_run_ = nullptr;
  run_variance variance_;
  bool is_link_ = false;  // the run has fitted its segment's link, and tells nothing else
  bool is_on_new_card_ = false;
  bool shows_fix_ = false;
  std::optional<std::uint32_t> changed_card_;  // whose machine made a step
  std::size_t runs_at_level_ = 0;
  std::size_t runs_at_previous_ = 0;
  double runs_of_same_code_ = constants::runs_in_a_level;
  double agreed_moves_ = 0;
};

}  // namespace perfcheck
