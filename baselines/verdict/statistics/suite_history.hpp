#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "baselines/verdict/statistics/evidence.hpp"

namespace perfcheck {

// The range of what a new set-up did to the other cases, as differences of scores.
struct setup_effect {
  double least = 0;
  double most = 0;
  bool is_of_several = false;
};

// The times of a suite's cases, and what they tell about one of them. An answer takes a pass over
// all cases, and few runs raise a question, so each is worked out when it is first asked for.
class suite_history {
 public:
  // The times must outlive this.
  void add_case(const std::vector<observation>& times) { cases_.push_back(&times); }

  // From the latest runs of each case that has a time from this run on.
  suite_noise noise_since(std::uint32_t first_run) const;
  // How much slower most cases were in a run than the lower quartile of their runs before.
  double shift_at(std::uint32_t run);
  // Of the set-up that the last of `own` is the first on, against that of an earlier run.
  std::optional<setup_effect> effect_on_others(std::span<const observation> own,
                                               std::uint32_t since);

 private:
  std::vector<std::span<const observation>> times_until(std::uint32_t run) const;

  std::vector<const std::vector<observation>*> cases_;
  std::map<std::uint32_t, double> shifts_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<double>> setup_gaps_;  // sorted
};

}  // namespace perfcheck
