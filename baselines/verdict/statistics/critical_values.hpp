#pragma once

#include <array>
#include <cstddef>

namespace perfcheck {

// The quantiles of Student's t that leave out one tail, each worked out once.
class t_quantiles {
 public:
  explicit t_quantiles(double tail);
  double operator()(double degrees_of_freedom) const;  // rounded down

 private:
  double tail_;
  std::array<double, 129>* known_;  // shared by all of one tail
};

// How many standard errors each question takes, in a suite of this many rows.
struct critical_values {
  explicit critical_values(std::size_t suite_size);

  t_quantiles alarm;
  t_quantiles paired_alarm;
  t_quantiles interval;
  t_quantiles ruling_out;
};

double normal_quantile(double probability);

}  // namespace perfcheck
