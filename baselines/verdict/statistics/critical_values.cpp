#include "baselines/verdict/statistics/critical_values.hpp"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <map>

#include "baselines/verdict/constants.hpp"

namespace perfcheck {

double t_critical(double tail, double degrees_of_freedom) {
  thread_local std::map<double, std::array<double, 129>> tables;
  const double whole = std::floor(std::clamp(degrees_of_freedom, 1.0, 128.0));
  double& known = tables[tail][static_cast<std::size_t>(whole)];
  if (known == 0) known = -quantile(boost::math::students_t{whole}, tail);
  return known;
}

double normal_quantile(double probability) { return quantile(boost::math::normal{}, probability); }

double alarm_tail_among(std::size_t rows) {
  return constants::suite_false_alarm_rate / static_cast<double>(std::max<std::size_t>(rows, 1));
}

// The scheduled looks that can call a change, and the one at which the budget ends. A first look
// between two scheduled ones takes the share of the one that it passes over.
double tail_of_one_look(double alarm_tail) {
  const auto can_call = [](int pairs) { return pairs >= constants::fewest_pairs_for_a_change; };
  return alarm_tail /
         static_cast<double>(1 + std::ranges::count_if(constants::paired_looks, can_call));
}

}  // namespace perfcheck
