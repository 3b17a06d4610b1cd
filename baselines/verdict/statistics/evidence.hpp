#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "baselines/model/case_result.hpp"
#include "baselines/verdict/constants.hpp"

namespace perfcheck {

// Verdicts work on scores: logarithms, turned so that greater is worse. A difference of scores is
// then a relative change, and one noise figure serves a case before and after it gets faster.
struct metric_scale {
  bool higher_is_better = false;

  double score_of(double measured) const;
  double measured_of(double score) const;
  // The size of a change, in every command: the fraction of the baseline by which it is worse.
  double change_of(double difference) const;
  double difference_of(double change) const;
};

// A counter that moves from or to zero has no relative change. It is accepted as a factor of two.
double acceptable_difference(double difference);

constexpr double squared(double value) { return value * value; }

// How many standard errors leave out this tail of Student's t. The freedom is rounded down.
double t_critical(double tail, double degrees_of_freedom);

// One row's share of its suite's false alarms, and one look's share of a paired row's.
double alarm_tail_among(std::size_t rows);
double tail_of_one_look(double alarm_tail);

// A trace's `elapsed` that reads slower by more than this never passes.
constexpr double elapsed_limit(double standard_error) {
  return std::max(constants::least_elapsed_limit, constants::elapsed_limit_errors * standard_error);
}

// One metric of one case in one run. Kept small, as years of them are in memory at once.
struct observation {
  double score = 0;
  // Between the rounds, as a fraction of the level, and no less than their samples imply.
  float round_deviation = 0;
  std::uint32_t run = 0;     // position in the history
  std::uint32_t series = 0;  // as stored, so under the name that it had then
  std::uint32_t card = 0;    // equal numbers mean the same card,
  std::uint16_t setup = 0;   // or the same driver, timing method, cache mode and workload
  std::uint16_t rounds = 1;
  std::uint16_t batch = 1;
  case_kind kind = case_kind::device;
  bool has_samples = false;  // enough to show their scatter
};

// What the candidate's cases show together.
struct suite_noise {
  double round_deviation = 0;   // the median
  std::size_t noisy_cases = 0;  // they share the chance that an interval misleads
  double spike_critical = 0;    // deviations that one of them now and then jumps by, for a night

  // Each further case counts twice, as its run and its level are both tested.
  double interval_tail() const {
    return constants::interval_tail / std::max(1.0, 2 * static_cast<double>(noisy_cases) - 1);
  }
};

// What the policy and the suite say about one series.
struct series_rule {
  double alarm_tail = alarm_tail_among(1);
  metric_scale scale;
  double threshold = 0.01;  // a difference of scores
  bool is_time = true;
  bool is_from_timer = true;  // a program's own figure may be a mean or a rate, which has no steps
  bool is_exact = false;      // a count, such as bytes allocated, has no noise until it shows some
  double least_run_deviation = 0;  // whatever its history says
  bool is_traced_elapsed = false;
  suite_noise suite;
};

// A difference of scores, positive for worse.
struct estimate {
  double difference = 0;
  double standard_error = 0;
  double degrees_of_freedom = 1;

  double half_width(double tail) const {
    return t_critical(tail, degrees_of_freedom) * standard_error;
  }
};

// What, other than the code, could have made the candidate read as it does.
enum class other_cause {
  none,
  card,
  setup,           // a driver, timing method or cache mode
  proven_driver,   // pairs cleared the code
  machine,         // the inputs were those of the run before
  lucky_baseline,  // one run that was faster than an established level
  disturbance,
};

// All that is known of one row, whether from stored runs or from pairs.
struct evidence {
  estimate total;  // the candidate against the agreed level
  estimate code;   // the same, without what came with another card or set-up
  other_cause cause = other_cause::none;
  double least_change = 0;           // the threshold, or the event timer's floor
  std::optional<double> alarm_tail;  // of pairs that were not measured among the whole suite
  int pairs = 0;                     // 0 for stored runs, which the rest is about

  estimate lasting;  // the code's level against the agreed one, from all the runs that show it
  bool has_lasted = false;  // for more than this run
  std::size_t lasting_runs = 1;
  bool regression_is_open = false;
  bool has_unchanged_code = false;     // the same as in many runs before
  case_kind kind = case_kind::device;  // the baseline's
  bool one_round = false;
  double caution = 0;               // how much the stated margins still count, from 1 down
  bool knows_noise = false;         // between runs
  bool knows_scatter = false;       // within a run or between runs
  double run_deviation = 0;         // on a known card
  double recent_jump = 0;           // between runs of one round
  double passing_limit = INFINITY;  // beyond it, several rounds seem slower in any suite

  // Set while the card's offset is not well known: how much slower the card alone could be.
  std::optional<double> card_limit;
  double presumed_gain = 0;  // of the set-up, which `total` leaves out
  // Of the difference: a baseline's luck, or what a set-up's gain may have fixed.
  double unproven = 0;
};

inline evidence paired_evidence(const estimate& change, int pairs, double least_change) {
  return {.total = change, .code = change, .least_change = least_change, .pairs = pairs};
}

}  // namespace perfcheck
