// Plays simulated teams' lives against the gate, and counts what it gets wrong. Exits 1 if a target
// is missed.
//
//   simulate_teams [LIVES [FIRST_SEED [eventful|changing|noisy [FAILURES_TO_EXPLAIN]]]]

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

struct seed_range {
  std::uint64_t first = 1;
  std::uint64_t count = 0;
};

using life_of_seed = std::function<life_script(std::uint64_t)>;

bool play_eventful_lives(const life_of_seed& life_of, seed_range seeds, int to_explain) {
  life_result all;
  std::map<std::pair<bool, std::size_t>, life_result> by_fleet;
  for (std::uint64_t seed = seeds.first; seed < seeds.first + seeds.count; ++seed) {
    const life_script life = life_of(seed);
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
  fmt::print("{} case-nights in {} lives\n", all[tally::all], seeds.count);
  bool met =
      report("Slower by 10% or more, and green", all[tally::slow_but_green], all[tally::slow], 0);
  report("  besides, behind a faster driver or method without pairs",
         all[tally::slow_behind_driver], all[tally::slow]);
  met &= report("Healthy, and red", all[tally::healthy_but_red], all[tally::healthy], 0.002);
  report("Healthy, and exit 3", all[tally::healthy_but_blocking], all[tally::healthy]);
  met &= report("Healthy, and stuck for ten nights", all[tally::stuck], all[tally::healthy], 0);
  met &= report("Accepted as printed, and not cleared", all[tally::accepted_but_not_cleared],
                all[tally::accepted], 0);
  met &=
      report("Left out, and not counted", all[tally::left_out_but_not_counted], all[tally::all], 0);
  return met;
}

life_result play_all(const life_of_seed& life_of, seed_range seeds) {
  life_result all;
  for (std::uint64_t seed = seeds.first; seed < seeds.first + seeds.count; ++seed)
    all += play(life_of(seed));
  return all;
}

struct noisy_suite {
  const char* name;
  std::size_t cases;
  std::size_t cards;
  noise_world world;
  double most_nights_not_passing;
  std::vector<std::pair<std::vector<double>, double>> most_green;  // by the factors of slowdowns
};

bool play_noisy_suite(const noisy_suite& suite, seed_range seeds, int to_explain) {
  constexpr std::size_t nights = 80;
  constexpr std::size_t first_counted_night = 20;
  constexpr std::size_t slow_nights = 20;
  const auto healthy = [&](std::uint64_t seed) {
    life_script life = quiet_life(seed, nights, suite.cases, suite.cards, suite.world);
    life.first_counted_night = first_counted_night;
    // A suite whose cases are mostly too noisy to rule out 5% is exit 3 for that alone.
    if (suite.world.most_run_deviation > 0.01 || suite.world.card_deviation > 0.02) {
      life.cases_in_world = suite.cases;
      life.cases += suite.cases + 1;
    }
    return life;
  };
  fmt::print("{}\n", suite.name);
  const life_result all = play_all(healthy, seeds);
  for (std::uint64_t seed = seeds.first; to_explain-- > 0; ++seed) {
    std::string story;
    life_script life = healthy(seed);
    life.first_counted_night = 1;
    play(life, &story);
    fmt::print("{}", story);
  }
  bool met = report("  healthy nights not exit 0", all[tally::nights_not_passing],
                    all[tally::nights], suite.most_nights_not_passing);
  met &= report("  healthy, and red", all[tally::healthy_but_red], all[tally::healthy], 0.005);
  met &= report("  healthy, and stuck for ten nights", all[tally::stuck], all[tally::healthy], 0);
  for (const auto& [factors, most] : suite.most_green) {
    const life_result slowed = play_all(
        [&, &factors = factors](std::uint64_t seed) {
          life_script life =
              with_slowdowns(healthy(seed), factors, first_counted_night, slow_nights);
          life.least_slowdown = factors.front();
          return life;
        },
        seeds);
    const std::string what =
        fmt::format("  slower by {:.0f}%{}, and green", 100 * (factors.front() - 1),
                    factors.size() > 1 ? " or more" : "");
    met &= report(what.c_str(), slowed[tally::slow_but_green], slowed[tally::slow], most);
  }
  return met;
}

bool play_noisy_suites(seed_range seeds, int to_explain) {
  using enum perfcheck::case_kind;
  bool met = true;
  const std::vector from_10{1.1, 1.15, 1.2, 1.3, 1.5};
  const std::vector from_30{1.3, 1.5, 2.0};
  const noise_world varying{device, 0.02, 0.05};
  const std::vector<noisy_suite> suites{
      {"Quiet kernels", 40, 1, {}, 0.02, {{{1.03}, 0.1}}},
      {"Kernels that vary by 2 to 5%",
       40,
       1,
       varying,
       0.15,
       {{{1.1}, 1}, {from_10, 0.3}, {from_30, 0.1}}},
      {"The same on new cards", 40, 0, varying, 0.15, {{from_10, 0.3}, {from_30, 0.1}}},
      {"Other tools' cases that vary by 2 to 5%",
       40,
       1,
       {gpu, 0.02, 0.05},
       0.1,
       {{from_10, 0.2}, {from_30, 0.07}}},
      {"Heavy tails", 300, 1, {device, 0.002, 0.002, true}, 0.1, {{{1.03}, 1}, {{1.1}, 0}}},
      {"Transfers on new cards, 8% apart",
       30,
       0,
       {.kind = transfer, .card_deviation = 0.08},
       0.05,
       {{{1.5}, 1}}},
      {"Transfers on new cards, 15% apart",
       30,
       0,
       {.kind = transfer, .card_deviation = 0.15},
       0.05,
       {{{1.5}, 0.35}}},
      {"Kernels on new cards within 2.4%", 200, 0, {}, 0.02, {}},
      {"Kernels on new cards, 0.8% apart", 200, 0, {.card_deviation = 0.008}, 0.02, {}},
      {"Kernels on new cards, 1% apart", 200, 0, {.card_deviation = 0.01}, 0.02, {}}};
  for (const noisy_suite& suite : suites) met &= play_noisy_suite(suite, seeds, to_explain);
  for (const known_inputs knows : {known_inputs::binaries, known_inputs::all}) {
    const life_result all = play_all(
        [&](std::uint64_t seed) {
          life_script life = quiet_life(seed, 90, 20, 1, {.drift_a_night = 0.02 / 90});
          life.knows = knows;
          return life;
        },
        seeds);
    met &= report(knows == known_inputs::all
                      ? "The same inputs, a card that drifts by 2%: nights red"
                      : "The same binaries, a card that drifts by 2%: nights red",
                  all[tally::nights_red], all[tally::nights], 0);
  }
  return met;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::uint64_t lives = argc > 1 ? std::stoull(argv[1]) : 3000;
  const std::uint64_t first_seed = argc > 2 ? std::stoull(argv[2]) : 1;
  const auto is_wanted = [&](std::string_view part) { return argc <= 3 || argv[3] == part; };
  const int to_explain = argc > 4 ? std::stoi(argv[4]) : 0;
  bool met = true;
  if (is_wanted("eventful")) {
    met &= play_eventful_lives(
        [](std::uint64_t seed) { return eventful_life(seed, nights_in_a_life); },
        {first_seed, lives}, to_explain);
  }
  for (const known_inputs knows : {known_inputs::none, known_inputs::all}) {
    if (!is_wanted("changing")) break;
    fmt::print("\nMethods, workloads and dependencies change too; the inputs are {}\n",
               knows == known_inputs::all ? "known" : "unknown");
    met &= play_eventful_lives(
        [&](std::uint64_t seed) { return changing_life(seed, nights_in_a_life, knows); },
        {first_seed, lives / 3}, to_explain);
  }
  if (is_wanted("noisy"))
    met &= play_noisy_suites({first_seed, std::max<std::uint64_t>(1, lives / 150)}, to_explain);
  return met ? 0 : 1;
} catch (const std::exception& failure) {
  fmt::print(stderr, "simulate_teams: {}\n", failure.what());
  return 2;
}
