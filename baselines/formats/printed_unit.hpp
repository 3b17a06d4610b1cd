#pragma once

#include <optional>
#include <string>

#include "baselines/model/case_result.hpp"

namespace perfcheck {

// A unit of time or a rate, as a program spells it.
class printed_unit {
 public:
  // A program that chooses its own unit goes from GB/s to MB/s as it gets slower. With
  // `may_rescale` all such multiples are therefore one unit.
  static std::optional<printed_unit> named(const std::string& spelling, bool may_rescale = false);

  timing_method method() const { return method_; }
  double nanoseconds_of(double value) const;

 private:
  printed_unit(timing_method method, double factor, bool is_per_second)
      : method_(method), factor_(factor), is_per_second_(is_per_second) {}

  timing_method method_;
  double factor_;
  bool is_per_second_;
};

// What a time of one method is multiplied by to be one of another: 1000 from MB/s to GB/s. None
// unless both are multiples of one rate.
std::optional<double> factor_between_rates(timing_method from, timing_method to);

// Leaves the case alone if there is no such factor.
void express_as_rate(case_result& result, timing_method method);

}  // namespace perfcheck
