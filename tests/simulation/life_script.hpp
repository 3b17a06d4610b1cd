#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "baselines/model/enum_names.hpp"

// What happens to a team, night by night. Any night or event can be left out of a script, and the
// others stay as they were, noise included. That is what lets a failure be shrunk.
namespace perfcheck::simulation {

// SplitMix64. Unlike the standard distributions, it gives the same numbers with every library.
class dice {
 public:
  explicit dice(std::initializer_list<std::uint64_t> keys);
  double uniform();
  double between(double low, double high) { return low + (high - low) * uniform(); }
  bool chance(double share) { return uniform() < share; }
  std::size_t below(std::size_t count) {
    return static_cast<std::size_t>(uniform() * static_cast<double>(count));
  }
  double normal();
  double one_of(std::initializer_list<double> values) {
    return values.begin()[below(values.size())];
  }

 private:
  std::uint64_t state_ = 0;
};

enum class event_kind {
  change,  // of a case's time, by the factor `size`
  fix,     // of that share of what is open
  revert,  // of the case's last change
  accept,  // by the command that the last night printed, if the slowdown is real
  rename,
  pull_merge,  // moves `size` commits off the first-parent chain
  force_push,  // drops `size` commits
  filter,      // leaves the case out tonight
  lose_shard,
  new_driver,  // with an effect on some cases if `size` is not 0
};
constexpr auto names_of(event_kind) {
  return std::array{"change",     "fix",        "revert", "accept",     "rename",
                    "pull_merge", "force_push", "filter", "lose_shard", "new_driver"};
}

struct event {
  event_kind kind = event_kind::change;
  std::size_t subject = 0;  // a case
  double size = 0;
};

struct night_script {
  std::uint64_t number = 0;
  std::uint64_t card = 0;
  std::vector<event> events;
};

struct life_script {
  std::uint64_t seed = 0;
  std::size_t cases = 6;
  std::size_t cards = 1;  // 0 for a new one each night
  int rounds = 10;
  int shards = 1;
  bool confirms = false;
  bool upgrades_cards_in_turn = false;
  bool has_awkward_cases = true;  // a flaky one and a bimodal one
  double card_deviation = 0;      // of normal offsets; 0 for ones that are uniform within 2.4%
  std::vector<night_script> nights;
};

life_script eventful_life(std::uint64_t seed, std::size_t nights);
// Nothing happens, and each night has a new card.
life_script quiet_life(std::uint64_t seed, std::size_t nights, std::size_t cases,
                       double card_deviation);

std::string describe(const life_script& life);

}  // namespace perfcheck::simulation
