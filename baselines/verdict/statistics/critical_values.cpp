#include "baselines/verdict/statistics/critical_values.hpp"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <map>

#include "baselines/verdict/constants.hpp"

namespace perfcheck {
namespace {

// The scheduled looks that can call a change, and the one at which the budget ends. A first look
// between two scheduled ones takes the share of the one that it passes over.
constexpr auto deciding_looks = 1 + std::ranges::count_if(constants::paired_looks, [](int pairs) {
                                  return pairs >= constants::fewest_pairs_for_a_change;
                                });

double alarm_tail(std::size_t suite_size) {
  return constants::suite_false_alarm_rate /
         static_cast<double>(std::max<std::size_t>(suite_size, 1));
}

}  // namespace

t_quantiles::t_quantiles(double tail) : tail_(tail) {
  thread_local std::map<double, std::array<double, 129>> tables;
  known_ = &tables[tail];
}

double t_quantiles::operator()(double degrees_of_freedom) const {
  const auto most = static_cast<double>(known_->size() - 1);
  const auto whole = static_cast<std::size_t>(std::clamp(degrees_of_freedom, 1.0, most));
  double& known = (*known_)[whole];
  if (known == 0) known = -quantile(boost::math::students_t{static_cast<double>(whole)}, tail_);
  return known;
}

critical_values::critical_values(std::size_t suite_size)
    : alarm(alarm_tail(suite_size)),
      paired_alarm(alarm_tail(suite_size) / deciding_looks),
      interval(constants::interval_tail),
      ruling_out(constants::ruling_out_tail) {}

double normal_quantile(double probability) { return quantile(boost::math::normal{}, probability); }

}  // namespace perfcheck
