#include "tests/simulation/life_script.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <span>

namespace perfcheck::simulation {
namespace {

void add_case_events(night_script& night, std::size_t subject, double pace, dice& luck) {
  const auto sometimes = [&](double share, event_kind kind, double size) {
    if (luck.chance(share)) night.events.push_back({kind, subject, size});
  };
  sometimes(0.12, event_kind::accept, 0);
  sometimes(0.12, event_kind::fix, luck.one_of({1, 1, 1, 0.5}));
  sometimes(pace, event_kind::revert, 0);
  sometimes(3 * pace, event_kind::change,
            luck.one_of({1.02, 1.03, 1.05, 1.1, 1.1, 1.15, 1.25, 1.5, 2}));
  sometimes(pace, event_kind::change, 1 / luck.one_of({1.02, 1.04, 1.08, 1.15, 1.4, 2, 5}));
  sometimes(0.005, event_kind::rename, 0);
  sometimes(0.02, event_kind::filter, 0);
}

}  // namespace

dice::dice(std::initializer_list<std::uint64_t> keys) {
  for (const std::uint64_t key : keys) {
    state_ = static_cast<std::uint64_t>(uniform() * 0x1p53) * 0x9e3779b97f4a7c15 +
             key * 0xd1342543de82ef95;
  }
}

double dice::uniform() {
  std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return static_cast<double>((bits ^ (bits >> 31)) >> 11) * 0x1p-53;
}

double dice::normal() {
  const double radius = std::sqrt(-2 * std::log(1 - uniform()));
  return radius * std::cos(2 * std::numbers::pi * uniform());
}

double dice::student_3() {
  double squares = 0;
  for (int i = 0; i < 3; ++i) squares += std::pow(normal(), 2);
  return normal() / std::sqrt(squares / 3);
}

life_script eventful_life(std::uint64_t seed, std::size_t nights) {
  dice luck{seed};
  life_script life{.seed = seed,
                   .cards = static_cast<std::size_t>(luck.one_of({0, 0, 1, 1, 2, 3, 4, 6, 8})),
                   .rounds = static_cast<int>(luck.one_of({3, 5, 10, 10})),
                   .shards = static_cast<int>(luck.one_of({1, 1, 1, 2})),
                   .confirms = luck.chance(0.5),
                   .upgrades_cards_in_turn = luck.chance(0.3)};
  const double pace = luck.one_of({0.005, 0.015, 0.04});
  const bool takes_turns = luck.chance(0.3);
  for (std::uint64_t number = 0; number < nights; ++number) {
    night_script& night = life.nights.emplace_back(night_script{number, number * 2});
    if (life.cards > 0) night.card = takes_turns ? number % life.cards : luck.below(life.cards);
    if (number == 0) continue;
    if (luck.chance(0.015))
      night.events.push_back({event_kind::force_push, 0, luck.one_of({1, 2, 4})});
    if (luck.chance(0.03))
      night.events.push_back({event_kind::pull_merge, 0, luck.one_of({1, 3, 6})});
    if (luck.chance(0.02)) night.events.push_back({event_kind::lose_shard});
    if (luck.chance(0.025))
      night.events.push_back({event_kind::new_driver, 0, luck.one_of({0, 1})});
    for (std::size_t subject = 0; subject < life.cases; ++subject)
      add_case_events(night, subject, pace, luck);
  }
  return life;
}

life_script changing_life(std::uint64_t seed, std::size_t nights, known_inputs knows) {
  life_script life = eventful_life(seed, nights);
  life.knows = knows;
  dice luck{seed, nights};
  for (night_script& night : std::span{life.nights}.subspan(1)) {
    if (luck.chance(0.02)) night.events.push_back({event_kind::new_method});
    if (luck.chance(0.02)) night.events.push_back({event_kind::new_workload});
    // Pairs run both commits with today's dependencies, so only recorded inputs show an upgrade.
    if (luck.chance(0.05) && knows == known_inputs::all) {
      night.events.push_back(
          {event_kind::upgrade, luck.below(life.cases), luck.one_of({1, 1, 0.8, 1.15, 1.5})});
    }
  }
  return life;
}

life_script quiet_life(std::uint64_t seed, std::size_t nights, std::size_t cases, std::size_t cards,
                       const noise_world& world) {
  life_script life{.seed = seed,
                   .cases = cases,
                   .cards = cards,
                   .rounds = 6,
                   .has_awkward_cases = false,
                   .world = world};
  for (std::uint64_t number = 0; number < nights; ++number) life.nights.push_back({number, number});
  return life;
}

life_script with_slowdowns(life_script life, const std::vector<double>& factors,
                           std::size_t first_night, std::size_t nights) {
  constexpr std::size_t slowed_cases = 5;
  dice luck{life.seed, first_night};
  for (std::size_t subject = 0; subject < slowed_cases; ++subject) {
    const std::size_t start = first_night + luck.below(life.nights.size() - first_night - nights);
    life.nights[start].events.push_back(
        {event_kind::change, subject, factors[subject % factors.size()]});
    life.nights[start + nights].events.push_back({event_kind::revert, subject});
  }
  return life;
}

std::string describe(const life_script& life) {
  std::string text = fmt::format(
      "seed {}, {} cards, {} rounds, {} shards, confirms: {}, upgrades in turn: {}\n", life.seed,
      life.cards, life.rounds, life.shards, life.confirms, life.upgrades_cards_in_turn);
  for (const night_script& night : life.nights) {
    for (const event& each : night.events) {
      text += fmt::format("night {}: {} of case {}, size {:.3g}\n", night.number,
                          name_of(each.kind), each.subject, each.size);
    }
  }
  return text;
}

}  // namespace perfcheck::simulation
