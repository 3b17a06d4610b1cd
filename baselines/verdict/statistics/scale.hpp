#pragma once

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

}  // namespace perfcheck
