#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "harness/runner/card_log.hpp"
#include "harness/runner/device.hpp"

namespace perfcheck {

// Waits for a process that has just ended to leave NVML's list and its figure of utilisation.
card_company look_for_company(const std::string& uuid);

// Feeds a `card_log` from NVML and from the benchmarks. It does nothing for the host.
class card_watch {
 public:
  explicit card_watch(device target);

  // `is_watched` if every benchmark will watch the card by itself.
  void look_before_run(bool is_watched);
  // While one runs, as clocks and throttling relax once it ends. Call it as often as you like.
  // `is_one_process` if any further process on the card is a stranger.
  void look_during_round(int round, bool is_one_process);
  void look_after_round(int round);

  card_log& log() { return log_; }
  void describe(run_record& run) const;

 private:
  device target_;
  card_log log_;
  std::optional<int> last_round_;
  std::chrono::steady_clock::time_point last_look_;
};

}  // namespace perfcheck
