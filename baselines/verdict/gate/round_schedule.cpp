#include "baselines/verdict/gate/round_schedule.hpp"

#include <algorithm>
#include <cmath>

#include "baselines/record/summaries.hpp"
#include "baselines/verdict/constants.hpp"
#include "baselines/verdict/gate/method_rules.hpp"
#include "baselines/verdict/gate/policy_rules.hpp"
#include "baselines/verdict/statistics/margins.hpp"

namespace perfcheck {

int round_limits::first_rounds(double start_seconds) const {
  using namespace constants;
  const double affordable = seconds_for_starting / std::max(start_seconds, 1.0);
  return exact_rounds.value_or(
      std::clamp(static_cast<int>(affordable), fewest_rounds_of_a_slow_starter, fewest_rounds));
}

round_schedule::round_schedule(const round_limits& limits, const gate_policy& policy,
                               std::string gpu, double start_seconds)
    : limits_(limits),
      policy_(policy),
      gpu_(std::move(gpu)),
      first_rounds_(limits.first_rounds(start_seconds)) {}

void round_schedule::count_round(double seconds) {
  (++rounds_ <= first_rounds() ? first_seconds_ : further_seconds_) += seconds;
  last_seconds_ = seconds;
}

bool round_schedule::has_settled(const case_result& result, case_metric metric) const {
  const std::vector<double> values = values_by_round(result, metric);
  const series_rule rule = rule_for(policy_, {result.name, gpu_, metric}, 1, result.method);
  const double least_change =
      least_change_for(rule, result.kind, rule.scale.score_of(level_ns(result)), result.batch);
  return relative_deviation(values) <=
         constants::settled_share * least_change * std::sqrt(values.size());
}

bool round_schedule::has_settled(const case_result& result) const {
  if (is_small_kernel(result, result, policy_)) return true;
  return has_settled(result, time_metric) &&
         std::ranges::all_of(result.rounds.front().counters, [&](const auto& counter) {
           const case_metric metric{counter.first};
           // A call's time on the host differs too much between processes for a few more to help.
           const bool is_gated = (is_elapsed(metric, result.method) && metric != host_metric) ||
                                 counter_for(policy_, {result.name, gpu_, metric}) != nullptr;
           return !is_gated || has_settled(result, metric);
         });
}

std::vector<std::string> round_schedule::worth_another_round(
    const std::vector<case_result>& cases) const {
  if (limits_.exact_rounds || rounds_ >= constants::most_rounds) return {};
  std::vector<std::string> names;
  for (const case_result& each : cases) {
    if (each.status == case_status::ok && !each.rounds.empty() && !has_settled(each))
      names.push_back(each.name);
  }
  if (names.empty()) return names;
  // No start of NVBench's process is hidden, so a round of a few cases takes twice as long.
  const bool has_short_rounds =
      std::ranges::count(cases, methods::short_nvbench, &case_result::method) > 0;
  const double usual_budget_seconds = has_short_rounds ? 4 : 2;
  const double budget =
      limits_.budget_seconds.value_or(std::max(usual_budget_seconds, first_seconds_ / 3));
  const double share = static_cast<double>(names.size()) / static_cast<double>(cases.size());
  const double forecast = rounds_ == first_rounds() ? last_seconds_ * share : last_seconds_;
  return further_seconds_ + forecast <= budget ? names : std::vector<std::string>{};
}

}  // namespace perfcheck
