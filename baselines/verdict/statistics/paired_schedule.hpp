#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "baselines/verdict/statistics/evidence.hpp"

namespace perfcheck {

struct undecided_case {
  std::string name;  // after the policy's renames
  bool looks_slower = false;
  std::optional<int> pairs_needed;  // a hopeful forecast; none if no look is likely to settle it
};

// How closely a row is to be looked at.
struct scrutiny {
  std::optional<double> suspected;  // a slowdown to rule out in place of the usual
  bool has_same_footprint = false;  // only its arguments or data could still differ
};

// Whether more pairs would be wasted.
bool is_settled(const evidence& found, const series_rule& rule, const scrutiny& asked);

// The first look at which a row could settle if its spread stays and its mean moves kindly.
std::optional<int> pairs_to_settle(const evidence& found, const series_rule& rule,
                                   const scrutiny& asked);

struct pairing_limits {
  int first_pairs = 3;  // what every case gets
  // For the pairs after those. By default a minute, or twice what they took if that is more.
  std::optional<double> budget_seconds;
};

// Decides when a paired measurement looks at its evidence, and which cases go on after a look.
class paired_schedule {
 public:
  explicit paired_schedule(const pairing_limits& limits);

  void count_pair(double seconds, std::size_t cases);
  int pairs() const { return pairs_; }
  bool is_look() const;

  // Those of `running` that are undecided and can still settle within the budget. A case that looks
  // slower gets the few pairs that it takes to call it so, whatever the budget.
  std::set<std::string> worth_more_pairs(const std::set<std::string>& running,
                                         const std::vector<undecided_case>& undecided) const;

 private:
  double seconds_left() const;

  pairing_limits limits_;
  int pairs_ = 0;
  double first_seconds_ = 0;
  double further_seconds_ = 0;
  double seconds_a_case_ = 0;  // in the latest pair
};

}  // namespace perfcheck
