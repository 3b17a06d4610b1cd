#include "harness/runner/card_watch.hpp"

#include <thread>

#include "harness/runner/gpu_platform.hpp"

namespace perfcheck {
namespace {

using namespace std::chrono_literals;

constexpr auto time_between_looks = 250ms;
// NVML averages utilisation over up to a second.
constexpr auto longest_afterglow = 1500ms;
constexpr int busy_percent = 10;

// The first reading that is within the limit, or else the one after the longest wait.
std::optional<int> read_until_within(int limit, const auto& read) {
  const auto end = std::chrono::steady_clock::now() + longest_afterglow;
  std::optional<int> reading = read();
  for (; reading > limit && std::chrono::steady_clock::now() < end; reading = read())
    std::this_thread::sleep_for(20ms);
  return reading;
}

std::optional<int> count_staying_processes(const std::string& uuid, int expected) {
  return read_until_within(expected, [&] { return count_compute_processes(uuid); });
}

std::optional<bool> stays_busy(const std::string& uuid) {
  const auto percent = read_until_within(busy_percent, [&] { return utilization_percent(uuid); });
  return percent ? std::optional{*percent > busy_percent} : std::nullopt;
}

}  // namespace

card_company look_for_company(const std::string& uuid) {
  return {count_staying_processes(uuid, 0), stays_busy(uuid)};
}

card_watch::card_watch(device target)
    : target_(std::move(target)),
      log_(target_.is_host ? card_settings{} : read_card_settings(target_.id)) {}

void card_watch::look_before_run(bool is_watched) {
  if (target_.is_host) return;
  const std::optional<int> processes = count_staying_processes(target_.id, 0);
  // Clients of an MPS server share the card without interrupting each other.
  const bool needs_look = !is_watched || processes > 0;
  log_.observe_before_run({processes, needs_look ? stays_busy(target_.id) : std::nullopt});
}

void card_watch::look_during_round(int round, bool is_one_process) {
  const auto now = std::chrono::steady_clock::now();
  if (target_.is_host || (last_round_ == round && now - last_look_ < time_between_looks)) return;
  last_round_ = round;
  last_look_ = now;
  card_state state = read_card_state(target_.id);
  if (!is_one_process) state.processes.reset();
  log_.observe(round, state);
}

void card_watch::look_after_round(int round) {
  if (target_.is_host) return;
  log_.observe_after_round(round, count_staying_processes(target_.id, log_.residents()));
}

void card_watch::describe(run_record& run) const {
  if (target_.is_host) return;
  log_.describe(run);
  if (const auto doubt = doubt_about_times(read_gpu_platform()))
    run.details.notes.push_back(*doubt);
}

}  // namespace perfcheck
