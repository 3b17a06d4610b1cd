#include "harness/runner/round_planning.hpp"

#include <gmock/gmock.h>

#include "baselines/record/summaries.hpp"

namespace perfcheck {
namespace {

case_plan plan_after(const std::vector<float>& rounds_ns, bool held = true) {
  case_result so_far{.held = held};
  for (const float time_ns : rounds_ns) so_far.rounds.push_back(make_round(0, {time_ns}));
  return plan_next_round({.selector = {"case"}}, rounds_ns.empty() ? nullptr : &so_far);
}

TEST(round_planning, only_the_first_round_checks_and_tries_the_hold) {
  EXPECT_TRUE(plan_after({}).verify);
  EXPECT_FALSE(plan_after({100}).verify);
  EXPECT_TRUE(plan_after({100}).hold);
  EXPECT_FALSE(plan_after({100}, false).hold);
}

TEST(round_planning, precision_follows_the_noise_between_rounds) {
  EXPECT_EQ(plan_after({98, 102}).precision, 0);
  EXPECT_DOUBLE_EQ(plan_after({98, 102, 98, 102}).precision, 0.02);
  EXPECT_EQ(plan_after({100, 100, 100, 100, 100, 300}).precision, 0);
}

std::string shuffled(const std::string& letters, std::uint32_t seed, int round) {
  std::vector<suite_case> cases;
  for (const char letter : letters) cases.push_back({.name = {letter}});
  shuffle_cases(cases, seed, round);
  std::string order;
  for (const suite_case& entry : cases) order += entry.name;
  return order;
}

TEST(round_planning, the_order_depends_on_seed_and_round_alone) {
  const std::string order = shuffled("abcdefghij", 1, 0);
  EXPECT_EQ(shuffled("jihgfedcba", 1, 0), order);
  EXPECT_NE(shuffled("abcdefghij", 1, 1), order);
  EXPECT_NE(shuffled("abcdefghij", 2, 0), order);
  std::string with_another = shuffled("abcdefghijz", 1, 0);
  std::erase(with_another, 'z');
  EXPECT_EQ(with_another, order);
}

}  // namespace
}  // namespace perfcheck
