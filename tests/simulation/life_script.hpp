#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "baselines/model/case_result.hpp"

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
  double student_3();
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
  new_method,
  new_workload,
  upgrade,  // of a dependency, which changes the case's time by the factor `size`
};
constexpr auto names_of(event_kind) {
  return std::array{"change",     "fix",          "revert", "accept",     "rename",
                    "pull_merge", "force_push",   "filter", "lose_shard", "new_driver",
                    "new_method", "new_workload", "upgrade"};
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

// How the runs of unchanged code differ. Sizes are logarithms.
struct noise_world {
  case_kind kind = case_kind::device;
  double least_run_deviation = 0.001;  // each case has its own, between these two
  double most_run_deviation = 0.001;
  bool has_heavy_tails = false;  // Student's t with 3 degrees of freedom, of that scale
  double card_deviation = 0;     // of normal offsets; 0 for ones that are uniform within 2.4%
  double drift_a_night = 0;      // of every card
};

enum class known_inputs { none, binaries, all };

struct life_script {
  std::uint64_t seed = 0;
  std::size_t cases = 6;
  std::size_t cards = 1;  // 0 for a new one each night
  int rounds = 10;
  int shards = 1;
  bool confirms = false;
  bool upgrades_cards_in_turn = false;
  bool has_awkward_cases = true;  // a flaky one and a bimodal one
  known_inputs knows = known_inputs::none;
  noise_world world;
  std::size_t cases_in_world = SIZE_MAX;  // the first ones; the others are quiet kernels
  std::uint64_t first_counted_night = 1;
  double least_slowdown = 1.1;  // the factor from which a case counts as slow
  std::vector<night_script> nights;
};

life_script eventful_life(std::uint64_t seed, std::size_t nights);
// The same, with changes of method, workload and dependency too.
life_script changing_life(std::uint64_t seed, std::size_t nights, known_inputs knows);
// Nothing happens. `cards` is 0 for a new one each night.
life_script quiet_life(std::uint64_t seed, std::size_t nights, std::size_t cases, std::size_t cards,
                       const noise_world& world);
// Slows a few of its cases by `factors` in turn, each from a night of its own after `first_night`
// and for `nights`.
life_script with_slowdowns(life_script life, const std::vector<double>& factors,
                           std::size_t first_night, std::size_t nights);

std::string describe(const life_script& life);

}  // namespace perfcheck::simulation
