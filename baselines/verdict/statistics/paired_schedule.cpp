#include "baselines/verdict/statistics/paired_schedule.hpp"

#include <algorithm>
#include <cmath>

#include "baselines/verdict/constants.hpp"
#include "baselines/verdict/statistics/margins.hpp"

namespace perfcheck {

using constants::fewest_pairs_for_a_change;
using constants::paired_looks;

bool is_settled(const evidence& found, const series_rule& rule, const scrutiny& asked) {
  if (found.pairs < paired_looks.front()) return false;
  const assessment result = assess(found, rule);
  const double size = std::abs(found.code.difference);
  if (size > std::max(found.least_change, result.half_interval)) return size > result.red_margin;
  const double coarse = asked.suspected.value_or(result.must_see);
  const double half = found.code.half_width(constants::ruling_out_tail);
  if (found.pairs >= constants::pairs_of_patience ||
      (asked.has_same_footprint && size <= found.least_change))
    return found.code.difference + half < coarse;
  return size <= found.least_change && size + half < std::min(2 * found.least_change, coarse);
}

std::optional<int> pairs_to_settle(const evidence& found, const series_rule& rule,
                                   const scrutiny& asked) {
  const estimate& now = found.code;
  for (const int pairs : paired_looks) {
    if (pairs <= found.pairs) continue;
    // So few pairs say too little about the spread to give up on.
    if (found.pairs < fewest_pairs_for_a_change) return pairs;
    const int kept = pairs - 2 * (pairs / constants::pairs_for_each_trimmed);
    for (const double shift : {-1.0, 0.0, 1.0}) {
      const estimate then{now.difference + shift * now.standard_error,
                          now.standard_error * std::sqrt(1.0 * found.pairs / pairs), kept - 1.0};
      if (is_settled(paired_evidence(then, pairs, found.least_change), rule, asked)) return pairs;
    }
  }
  return std::nullopt;
}

paired_schedule::paired_schedule(const pairing_limits& limits) : limits_(limits) {
  limits_.first_pairs = std::max(limits.first_pairs, paired_looks.front());
}

void paired_schedule::count_pair(double seconds, std::size_t cases) {
  (++pairs_ <= limits_.first_pairs ? first_seconds_ : further_seconds_) += seconds;
  seconds_a_case_ = seconds / static_cast<double>(cases);
}

double paired_schedule::seconds_left() const {
  constexpr double usual_budget_seconds = 60;
  return limits_.budget_seconds.value_or(std::max(usual_budget_seconds, 2 * first_seconds_)) -
         further_seconds_;
}

bool paired_schedule::is_look() const {
  if (pairs_ <= limits_.first_pairs) return pairs_ == limits_.first_pairs;
  return seconds_left() <= 0 ||
         std::binary_search(paired_looks.begin(), paired_looks.end(), pairs_);
}

std::set<std::string> paired_schedule::worth_more_pairs(
    const std::set<std::string>& running, const std::vector<undecided_case>& undecided) const {
  const auto is_running = [&](const undecided_case& each) { return running.contains(each.name); };
  const double seconds_a_pair =
      seconds_a_case_ *
      static_cast<double>(std::count_if(undecided.begin(), undecided.end(), is_running));
  std::set<std::string> chosen;
  for (const undecided_case& each : undecided) {
    if (!is_running(each)) continue;
    const bool has_time = seconds_left() > 0 && pairs_ < paired_looks.back();
    const bool can_settle =
        each.pairs_needed && (*each.pairs_needed - pairs_) * seconds_a_pair <= seconds_left();
    // A slowdown is never given up on while there is time.
    if (each.looks_slower ? has_time || pairs_ < fewest_pairs_for_a_change
                          : has_time && can_settle) {
      chosen.insert(each.name);
    }
  }
  return chosen;
}

}  // namespace perfcheck
