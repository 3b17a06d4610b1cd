#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "baselines/verdict/constants.hpp"
#include "baselines/verdict/statistics/evidence.hpp"

namespace perfcheck {

// The sizes of the latest surprises. Its deviations are those of normal noise with such quantiles.
class surprise_window {
 public:
  void add(double size);
  std::size_t count() const { return count_; }  // of all that were added
  std::size_t size() const { return std::min(count_, sorted_.size()); }
  double upper_median() const { return sorted_[size() / 2]; }
  double largest(std::size_t passed_over = 0) const {
    return size() > passed_over ? sorted_[size() - 1 - passed_over] : 0;
  }
  // From the lower median, which steps cannot inflate. The few largest apart, a heavy tail raises
  // it, but no further than to `free_up_to` or to a few times itself. 0 under three surprises.
  double deviation(double free_up_to) const;

 private:
  double deviation_at(std::size_t rank) const;

  std::array<double, constants::noise_window> in_order_{};
  std::array<double, constants::noise_window> sorted_{};
  std::size_t count_ = 0;
};

// The variance of one run's level on one card, in two parts.
struct run_variance {
  double within = 0;  // what its rounds explain
  double between = 0;
  double within_freedom = 1;
  double between_freedom = 1;

  double total() const { return within + between; }
  // Of a difference that has this run in it, with Satterthwaite's degrees of freedom.
  estimate of_difference(double difference, double variance) const;
};

// Learns, run by run, how much a series' runs differ by chance.
class run_noise {
 public:
  explicit run_noise(const series_rule& rule) : rule_(rule) {}

  // Takes in the next run's rounds.
  run_variance variance_of(const observation& run);
  // How far that run was from the level, in units that make it one run's own deviation. A step
  // counts only if the next run takes it back, since a shift that lasts is the code.
  void learn(double surprise, bool is_step, double from_current_level);
  // Runs of the very same executables differed by this much, so it was noise.
  void allow_up_to(double size) { cap_ = std::max(cap_, size); }
  // Starts again, knowing what the runs so far have shown.
  run_noise with_hindsight() const;

  double deviation() const { return deviation_; }  // of one run's level; 0 while unknown
  std::size_t experience() const { return std::max(surprises_.count(), hindsight_runs_); }
  bool has_seen_rounds() const { return round_weight_ > 0; }
  // Whether a kernel's rounds have so far scattered more than twice as much as this run's.
  bool is_far_above(const observation& run) const {
    return run.kind == case_kind::device && run.rounds > 1 &&
           round_squares_ > squared(2 * run.round_deviation) * round_weight_;
  }
  bool is_within_hardware() const { return cap_ == constants::kernel_run_deviation; }

 private:
  void add(double size);
  double learnt_deviation() const;

  series_rule rule_;
  double round_squares_ = 0;
  double round_weight_ = 0;
  double usual_within_ = 0;
  double deviation_ = 0;
  bool is_capped_ = false;  // kernels and counts: more than this is the code
  double cap_ = constants::kernel_run_deviation;
  surprise_window surprises_;
  std::optional<double> last_step_;
  std::optional<double> last_surprise_;  // if it was no step

  double hindsight_deviation_ = 0;
  std::size_t hindsight_runs_ = 0;
};

// Learns how much a series' cards differ, from what each read on its first run.
class card_noise {
 public:
  void met(double surprise) { all_.add(std::abs(surprise)); }
  void proved_harmless(double surprise) { harmless_.add(std::abs(surprise)); }

  std::size_t experience() const { return all_.count(); }
  double variance(case_kind kind) const;                       // of a new card's offset
  double limit(const observation& run, case_kind kind) const;  // of what a new card could add

 private:
  surprise_window all_;
  surprise_window harmless_;
};

double caution_after(std::size_t runs);

}  // namespace perfcheck
