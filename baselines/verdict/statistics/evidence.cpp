#include "baselines/verdict/statistics/evidence.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <map>
#include <numbers>

#include "baselines/verdict/constants.hpp"

namespace perfcheck {
namespace {

// asinh(x / unit) is log(x) plus a constant for anything that can be measured, and unlike the
// logarithm it also orders a counter's zero and negative values.
constexpr double score_unit = 1e-12;

}  // namespace

double t_critical(double tail, double degrees_of_freedom) {
  thread_local std::map<double, std::array<double, 129>> tables;
  const double whole = std::floor(std::clamp(degrees_of_freedom, 1.0, 128.0));
  double& known = tables[tail][static_cast<std::size_t>(whole)];
  if (known == 0) known = -quantile(boost::math::students_t{whole}, tail);
  return known;
}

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

double metric_scale::score_of(double measured) const {
  const double units = (higher_is_better ? -measured : measured) / score_unit;
  return units > 1e9 ? std::log(2 * units) : std::asinh(units);  // the same, and faster
}

double metric_scale::measured_of(double score) const {
  const double measured = std::sinh(higher_is_better ? -score : score) * score_unit;
  if (std::abs(measured) < score_unit) return 0;
  // The way there and back blurs the last digits.
  const double digits = std::pow(10.0, 11 - std::floor(std::log10(std::abs(measured))));
  return std::round(measured * digits) / digits;
}

double metric_scale::change_of(double difference) const {
  return higher_is_better ? -std::expm1(-difference) : std::expm1(difference);
}

double metric_scale::difference_of(double change) const {
  // A rate cannot fall by 100% or more, so such a size can only mean a factor.
  return higher_is_better && change < 1 ? -std::log1p(-change) : std::log1p(change);
}

double acceptable_difference(double difference) {
  constexpr double only_from_or_to_zero = 20;
  return difference > only_from_or_to_zero ? std::numbers::ln2 : difference;
}

}  // namespace perfcheck
