#pragma once

#include "baselines/verdict/levels/level_model.hpp"
#include "baselines/verdict/levels/series_question.hpp"
#include "baselines/verdict/statistics/noise.hpp"

namespace perfcheck {

// Explains each run of a series by the model: as noise, as a step of the code, or as the offset of
// a new card or set-up. It learns the noise on the way, and knows nothing of verdicts.
class level_tracker {
 public:
  // Takes in the first run. The first month is followed with the noise that all of it shows, so
  // that what was chance in the first nights does not become a level.
  explicit level_tracker(const series_question& question);

  // `may_be_fixed`: a regression is open, whose fix a new card could hide.
  void turn_to(const observation& run, bool may_be_fixed);
  evidence weigh(case_kind baseline_kind) const;
  estimate above_agreed() const;

  // One of these ends the run. Each returns whether a new level began.
  bool take_in(bool expect_step = false);
  bool take_in(const paired_observation& pairs, gaussian above_agreed, const observation& baseline);

  // Moves the agreed level to the current one, or by a difference.
  void agree(bool blame_the_code);
  void move_agreed(double difference);
  void agree_to_last_offsets() { model_.agree_to_last_offsets(); }
  // For a level that is about to be agreed: the runs before may have missed a small step.
  void rest_on_last_run() {
    if (model_.excess_over(level::current).mean > 0) model_.refit_current();
  }

  // What an acceptance would have to cover.
  double slowdown() const;
  // How much faster than an established level the current one is, if it rests on one run.
  double luck() const;
  double net_level() const { return agreed_moves_ + model_.excess_over(level::agreed).mean; }
  double deviation() const { return noise_.deviation(); }
  const level_model& model() const { return model_; }

 private:
  level_tracker(const series_question& question, const run_noise& noise);
  static run_noise noise_of_first_runs(const series_question& question);

  bool is_uncertain_card(gaussian excess) const;
  double step_margin(gaussian excess) const;
  bool is_surprise(gaussian excess) const { return std::abs(excess.mean) > step_margin(excess); }
  std::optional<level> level_returned_to(gaussian surprise, bool is_step) const;
  double setup_gain() const;  // that is not yet agreed to
  bool enter_setup();
  void enter_method();
  bool changes_method() const;  // since the run before
  bool begins_method() const { return model_.setup_is_new() && changes_method(); }
  run_variance first_variance_of(const observation& run);
  bool explain(gaussian surprise, bool expect_step);
  void leave_level();
  void learn_noise(gaussian surprise, gaussian residual, bool is_step);
  void finish_run();

  const series_question& question_;
  level_model model_;
  run_noise noise_;
  double step_critical_;
  card_noise cards_;
  surprise_window jumps_;  // from run to run, where each has one round
  const observation* run_ = nullptr;
  const observation* last_run_ = nullptr;
  run_variance variance_;
  std::size_t runs_at_level_ = 0;
  std::size_t runs_at_previous_ = 0;
  double agreed_moves_ = 0;
  bool may_be_fixed_ = false;
  // A method's gain and a fix look alike, so neither counts while a regression is open.
  bool withholds_gain_ = false;
};

}  // namespace perfcheck
