#include "harness/runner/round_planning.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "baselines/record/summaries.hpp"
#include "support/hash.hpp"

namespace perfcheck {
namespace {

constexpr std::size_t rounds_to_judge_noise = 3;

// Sampling error of half the noise between rounds adds an eighth to the total. The median step
// from round to round is about that noise, and one odd round does not move it.
double useful_precision(const case_result& so_far) {
  if (so_far.rounds.size() < rounds_to_judge_noise) return 0;
  std::vector<double> steps_ns;
  for (std::size_t i = 1; i < so_far.rounds.size(); ++i) {
    steps_ns.push_back(
        std::abs(so_far.rounds[i].summary.iqm_ns - so_far.rounds[i - 1].summary.iqm_ns));
  }
  return summarize(steps_ns).median_ns / level_ns(so_far) / 2;
}

}  // namespace

case_plan plan_next_round(const suite_case& entry, const case_result* so_far) {
  if (so_far == nullptr) return {.benchmark_name = entry.selector.front()};
  return {.benchmark_name = entry.selector.front(),
          .verify = false,
          .hold = so_far->held,
          .precision = useful_precision(*so_far),
          .transfer = so_far->kind == case_kind::transfer};
}

case_plan plan_for_footprint(const suite_case& entry) {
  return {
      .benchmark_name = entry.selector.front(), .verify = false, .timed = false, .footprint = true};
}

void shuffle_cases(std::vector<suite_case>& cases, std::uint32_t seed, int round) {
  const auto rank = [&](const suite_case& entry) {
    return hash_number(fmt::format("{} {} {}", seed, round, entry.name));
  };
  std::sort(cases.begin(), cases.end(), [&](const suite_case& one, const suite_case& other) {
    return rank(one) < rank(other);
  });
}

}  // namespace perfcheck
