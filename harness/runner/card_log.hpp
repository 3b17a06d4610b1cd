#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "baselines/model/card_report.hpp"
#include "baselines/model/run.hpp"
#include "harness/runner/nvml.hpp"

namespace perfcheck {

struct throttle_reason {
  std::string name;
  bool disturbs = false;  // steady power capping is how the card always runs; the rest is not
};

std::vector<throttle_reason> throttle_reasons(std::uint64_t bits);

// Who is on the card while no benchmark is.
struct card_company {
  std::optional<int> processes;
  std::optional<bool> is_busy;
};

// What was seen of a card during a run, and what that means for the run.
class card_log {
 public:
  explicit card_log(card_settings settings = {}) : settings_(settings) {}

  void observe_before_run(const card_company& company);
  // NVML's view while a benchmark runs, which is one of the processes.
  void observe(int round, const card_state& state);
  // The benchmark's own view.
  void observe(int round, const card_report& report);
  // A program that cannot watch the card has been on it.
  void observe_unwatched(const std::string& program) { unwatched_.insert(program); }
  void observe_after_round(int round, std::optional<int> processes);

  int residents() const { return residents_; }
  // The best clock from which a case has started; 0 before the first.
  double reached_mhz() const { return best_start_mhz_; }
  void describe(run_record& run) const;

 private:
  // Tells a state that lasts or recurs from a stray reading.
  struct sightings {
    int count = 0;
    int in_a_row = 0;
    int first_round = 0;

    void add(int round, bool is_seen);
  };

  void disturb(int round, const std::string& cause);
  void record_conditions(int round, const card_state& state);
  void describe_throttling(run_record& run) const;
  void describe_company(std::vector<std::string>& notes) const;

  card_settings settings_;
  std::vector<round_conditions> conditions_;
  std::string disturbance_;

  int looks_ = 0;
  std::map<std::string, sightings> throttling_;
  sightings newcomer_;
  bool is_power_capped_ = false;
  std::optional<std::uint64_t> first_error_count_;

  int residents_ = 0;
  bool was_interrupted_ = false;
  std::set<std::string> unwatched_;
  bool lacks_driver_log_ = false;
  double best_start_mhz_ = 0;
  std::optional<card_report> slowest_start_;
};

}  // namespace perfcheck
