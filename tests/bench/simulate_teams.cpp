// Plays simulated teams' lives against the gate, and counts what it gets wrong. Exits 1 if a target
// is missed.
//
//   simulate_teams [LIVES [FIRST_SEED [FAILURES_TO_EXPLAIN]]]

#include <fmt/format.h>

#include <map>

#include "tests/simulation/play.hpp"

namespace {

using namespace perfcheck::simulation;

constexpr std::size_t nights_in_a_life = 60;

bool report(const char* what, std::int64_t count, std::int64_t total, double most = 1) {
  const double share = static_cast<double>(count) / static_cast<double>(total);
  const std::string target =
      most == 1 ? ""
                : fmt::format("; at most {:g}%: {}", 100 * most, share <= most ? "met" : "MISSED");
  fmt::print("{}: {} of {} ({:.3f}%){}\n", what, count, total, 100 * share, target);
  return share <= most;
}

bool play_eventful_lives(std::uint64_t lives, std::uint64_t first_seed, int to_explain) {
  life_result all;
  std::map<std::pair<bool, std::size_t>, life_result> by_fleet;
  for (std::uint64_t seed = first_seed; seed < first_seed + lives; ++seed) {
    const life_script life = eventful_life(seed, nights_in_a_life);
    const life_result result = play(life);
    all += result;
    by_fleet[{life.confirms, life.cards}] += result;
    for (const tally failure :
         {tally::slow_but_green, tally::stuck, tally::accepted_but_not_cleared}) {
      if (result[failure] > 0 && to_explain-- > 0)
        fmt::print("{}\n", explain_failure(life, failure));
    }
  }
  for (const auto& [fleet, result] : by_fleet) {
    fmt::print(
        "{:7} {} pairs: {} green of {} slow; {} red, {} blocking and {} stuck of {} healthy\n",
        fleet.second == 0 ? "new" : std::to_string(fleet.second) + " cards",
        fleet.first ? "with   " : "without", result[tally::slow_but_green], result[tally::slow],
        result[tally::healthy_but_red], result[tally::healthy_but_blocking], result[tally::stuck],
        result[tally::healthy]);
  }
  fmt::print("{} case-nights in {} lives\n", all[tally::all], lives);
  bool met =
      report("Slower by 10% or more, and green", all[tally::slow_but_green], all[tally::slow], 0);
  report("  besides, behind a faster driver without pairs", all[tally::slow_behind_driver],
         all[tally::slow]);
  met &= report("Healthy, and red", all[tally::healthy_but_red], all[tally::healthy], 0.002);
  report("Healthy, and exit 3", all[tally::healthy_but_blocking], all[tally::healthy]);
  met &= report("Healthy, and stuck for ten nights", all[tally::stuck], all[tally::healthy], 0);
  met &= report("Accepted as printed, and not cleared", all[tally::accepted_but_not_cleared],
                all[tally::accepted], 0);
  met &=
      report("Left out, and not counted", all[tally::left_out_but_not_counted], all[tally::all], 0);
  return met;
}

bool play_new_cards(std::uint64_t lives, std::uint64_t first_seed, double card_deviation) {
  life_result all;
  for (std::uint64_t seed = first_seed; seed < first_seed + lives; ++seed)
    all += play(quiet_life(seed, nights_in_a_life, 200, card_deviation));
  const std::string cards =
      card_deviation == 0 ? "within 2.4%" : fmt::format("normal with {:g}%", 100 * card_deviation);
  return report(fmt::format("200 cases, new cards {}: nights not exit 0", cards).c_str(),
                all[tally::nights_not_passing], all[tally::nights], 0.02);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::uint64_t lives = argc > 1 ? std::stoull(argv[1]) : 3000;
  const std::uint64_t first_seed = argc > 2 ? std::stoull(argv[2]) : 1;
  bool met = play_eventful_lives(lives, first_seed, argc > 3 ? std::stoi(argv[3]) : 0);
  for (const double card_deviation : {0.0, 0.008, 0.01}) {
    if (lives >= 100 && argc <= 3) met &= play_new_cards(lives / 100, first_seed, card_deviation);
  }
  return met ? 0 : 1;
} catch (const std::exception& failure) {
  fmt::print(stderr, "simulate_teams: {}\n", failure.what());
  return 2;
}
