#include "baselines/verdict/gate/round_schedule.hpp"

#include <gmock/gmock.h>

#include <map>

#include "baselines/record/summaries.hpp"

namespace perfcheck {
namespace {

// The rounds that each case gets, if its rounds swing by this share and each takes `seconds`.
std::map<std::string, std::size_t> rounds_given(const std::map<std::string, double>& swings,
                                                double seconds, const round_limits& limits = {},
                                                const gate_policy& policy = {}) {
  std::vector<case_result> cases;
  std::vector<std::string> names;
  cases.reserve(swings.size());
  for (const auto& [name, swing] : swings) cases.push_back({.name = names.emplace_back(name)});
  for (round_schedule schedule{limits, policy, "GPU"}; !names.empty();) {
    for (case_result& each : cases) {
      if (std::ranges::count(names, each.name) == 0) continue;
      const double sign = each.rounds.size() % 2 == 0 ? 1 : -1;
      const auto time_ns = static_cast<float>(1e6 * (1 + sign * swings.at(each.name)));
      each.rounds.emplace_back(make_round(schedule.rounds(), {time_ns})).counters["x"] = 9 + sign;
    }
    schedule.count_round(seconds);
    if (schedule.rounds() >= schedule.first_rounds()) names = schedule.worth_another_round(cases);
  }
  std::map<std::string, std::size_t> counts;
  for (const case_result& each : cases) counts[each.name] = each.rounds.size();
  return counts;
}

using testing::ElementsAre;
using testing::Pair;

TEST(round_schedule, a_case_gets_rounds_until_it_has_settled) {
  EXPECT_THAT(rounds_given({{"a", 0.001}, {"b", 0.0035}, {"c", 0.05}}, 0.001),
              ElementsAre(Pair("a", 6), Pair("b", 14), Pair("c", 60)));
}

TEST(round_schedule, further_rounds_stay_within_the_budget) {
  EXPECT_EQ(rounds_given({{"a", 0.05}}, 0.45)["a"], 10U);
  EXPECT_EQ(rounds_given({{"a", 0.05}}, 100)["a"], 8U);
  EXPECT_EQ(rounds_given({{"a", 0.05}}, 1, {.budget_seconds = 20})["a"], 26U);
  EXPECT_EQ(rounds_given({{"a", 0.05}}, 1, {.budget_seconds = 0.5})["a"], 6U);
}

TEST(round_schedule, exact_rounds_stay_exact) {
  for (const int rounds : {1, 20}) {
    EXPECT_THAT(rounds_given({{"a", 0}, {"b", 0.05}}, 0.001, {.exact_rounds = rounds}),
                ElementsAre(Pair("a", rounds), Pair("b", rounds)));
  }
}

TEST(round_schedule, it_heeds_the_threshold_and_gated_counters) {
  EXPECT_EQ(rounds_given({{"a", 0.02}}, 0.001, {}, {.threshold = 0.1})["a"], 6U);
  EXPECT_EQ(rounds_given({{"a", 0}}, 0.001, {}, {.counters = {{case_metric{"x"}}}})["a"], 60U);
}

}  // namespace
}  // namespace perfcheck
