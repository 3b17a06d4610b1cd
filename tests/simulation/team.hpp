#pragma once

#include <deque>
#include <map>

#include "baselines/history/branch_runs.hpp"
#include "baselines/model/comparison.hpp"
#include "baselines/model/policy.hpp"
#include "baselines/verdict/gate/run_sequence.hpp"
#include "tests/simulation/life_script.hpp"

namespace perfcheck::simulation {

// What is true of a case at a commit. Levels are logarithms.
struct case_truth {
  std::string name;
  double level = 0;
  double last_change = 0;
  double by_dependency = 0;  // a part of `level`
  double by_question = 0;    // what the method and the workload add to it
  double agreed = 0;
  double surely_agreed = 0;  // without the gains that may have been too small for two runs to show

  std::optional<std::pair<double, double>>
      agreed_before_accepting;  // those two, until the next run
  double last_measured = 0;
  double agreed_driver_effect = 0;
  std::size_t last_driver = 0;
  std::size_t newest_driver = 0;
  bool has_run = false;
  bool has_new_method = false;
  bool has_new_dependency = false;
  bool has_faster_method = false;  // since its last run
  bool awaits_link = false;  // a new method or workload may hold the gate until it is accepted
  bool was_improved = false;
  bool gain_counts_at_once = false;
  bool is_hidden_by_driver = false;  // a faster driver came while it was slow, and no pairs told
};

struct commit {
  std::vector<std::size_t> parents;
  std::vector<case_truth> cases;
  gate_policy policy;
  int method = 0;
  int workload = 0;
  int dependency = 0;
};

// A repository, a fleet and a database, all in memory, with perfcheck's pure library as the gate.
class team {
 public:
  explicit team(const life_script& life);

  commit& head() { return commits_[head_]; }
  void start_commit();
  void pull_merge(std::size_t commits);
  void force_push(std::size_t commits);
  void release_driver(bool has_effect) { drivers_with_effect_.push_back(has_effect); }

  // Returns the driver that each case ran on; none if it did not run.
  std::vector<std::optional<std::size_t>> measure(const night_script& night,
                                                  const std::vector<bool>& left_out,
                                                  bool loses_shard);
  double driver_effect(std::size_t subject, std::size_t driver) const;
  bool is_flaky(std::size_t subject) const { return life_.has_awkward_cases && subject == 0; }

  comparison compare() const;
  // Measures in pairs what `compare --confirm` would. Returns whether there was any.
  bool confirm(const comparison& stored, const night_script& night);

 private:
  class sequence;
  struct results {
    std::vector<series_level> levels;
    std::vector<paired_runs> pairs;
    std::uint64_t card = 0;
    std::size_t driver = 0;
    run_details details;
  };

  const noise_world& world_of(std::size_t subject) const;
  double expected_time(const commit& code, std::size_t subject, std::uint64_t card,
                       std::size_t driver) const;
  double round_time(std::size_t subject, double expected, dice& luck) const;
  series_level measure_case(const night_script& night, std::size_t subject, const results& run);
  run_details inputs_of_head() const;
  std::size_t ancestor(std::size_t steps) const;

  const life_script& life_;
  std::deque<commit> commits_;
  std::size_t head_ = 0;
  std::vector<bool> drivers_with_effect_{false};
  std::map<std::uint64_t, std::size_t> installed_drivers_;
  std::deque<stored_run> runs_;
  std::deque<results> results_;  // by `stored_run::row`
  std::vector<series_key> keys_;
  std::map<series_key, std::uint32_t> key_numbers_;
};

}  // namespace perfcheck::simulation
