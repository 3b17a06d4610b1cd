#include "harness/runner/card_log.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace perfcheck {
namespace {

constexpr const char* another_process = "another process on the card";
// Throttling that comes and goes disturbs from this many looks, and this share of all looks.
constexpr int looks_of_recurring_throttling = 3;
constexpr double share_of_recurring_throttling = 0.1;

}  // namespace

std::vector<throttle_reason> throttle_reasons(std::uint64_t bits) {
  // Idle (0x1) and application clocks (0x2) are no throttling.
  static const std::pair<std::uint64_t, throttle_reason> known[] = {
      {0x4, {"power cap", false}},        {0x8, {"hardware slowdown", true}},
      {0x20, {"software thermal", true}}, {0x40, {"hardware thermal", true}},
      {0x80, {"power brake", true}},
  };
  std::vector<throttle_reason> reasons;
  for (const auto& [bit, reason] : known) {
    if ((bits & bit) != 0) reasons.push_back(reason);
  }
  return reasons;
}

void card_log::sightings::add(int round, bool is_seen) {
  in_a_row = is_seen ? in_a_row + 1 : 0;
  if (is_seen && count++ == 0) first_round = round;
}

void card_log::disturb(int round, const std::string& cause) {
  if (disturbance_.empty()) disturbance_ = fmt::format("{} in round {}", cause, round + 1);
}

void card_log::observe_before_run(const card_company& company) {
  residents_ = company.processes.value_or(0);
  if (company.is_busy == true) disturb(0, another_process);
}

void card_log::observe_after_round(int round, std::optional<int> processes) {
  if (processes > residents_) disturb(round, another_process);
}

void card_log::record_conditions(int round, const card_state& state) {
  if (conditions_.empty() || conditions_.back().round != round) {
    conditions_.push_back({.round = round});
  }
  round_conditions& now = conditions_.back();
  now.sm_clock_mhz = state.sm_clock_mhz;
  now.memory_clock_mhz = state.memory_clock_mhz;
  now.temperature_c = state.temperature_c;
  for (const throttle_reason& reason : throttle_reasons(state.throttle_bits.value_or(0))) {
    if (std::ranges::count(now.throttle_reasons, reason.name) == 0)
      now.throttle_reasons.push_back(reason.name);
  }
}

void card_log::observe(int round, const card_state& state) {
  record_conditions(round, state);
  ++looks_;
  std::set<std::string> active;
  for (const throttle_reason& reason : throttle_reasons(state.throttle_bits.value_or(0))) {
    is_power_capped_ = is_power_capped_ || !reason.disturbs;
    if (reason.disturbs) throttling_.try_emplace(*active.insert(reason.name).first);
  }
  for (auto& [name, seen] : throttling_) {
    seen.add(round, active.contains(name));
    if (seen.in_a_row > 1) disturb(round, "throttling (" + name + ")");
  }
  // At one look it may be the benchmark before this one, which stays listed for a moment.
  newcomer_.add(round, state.processes > residents_ + 1);
  if (newcomer_.in_a_row > 1) disturb(round, another_process);

  if (!first_error_count_) first_error_count_ = state.uncorrected_errors;
  if (state.uncorrected_errors > first_error_count_) disturb(round, "an uncorrected memory error");
}

void card_log::observe(int round, const card_report& report) {
  lacks_driver_log_ = lacks_driver_log_ || !report.has_driver_log;
  was_interrupted_ = was_interrupted_ || report.interruptions > 0;
  if (settings_.drives_display == true ? report.has_busy_visitor() : report.has_visitor())
    disturb(round, another_process);
  if (report.settled_clock_mhz <= 0) return;
  best_start_mhz_ = std::max(best_start_mhz_, report.settled_clock_mhz);
  if (!slowest_start_ || report.settled_clock_mhz < slowest_start_->settled_clock_mhz)
    slowest_start_ = report;
}

void card_log::describe_throttling(run_record& run) const {
  std::vector<std::string>& notes = run.details.notes;
  for (const auto& [name, seen] : throttling_) {
    const std::string what =
        fmt::format("throttling ({}) at {} of {} looks", name, seen.count, looks_);
    const bool recurs = seen.count >= looks_of_recurring_throttling &&
                        seen.count > share_of_recurring_throttling * looks_;
    if (!disturbance_.empty()) break;
    if (recurs) {
      run.header.disturbance = fmt::format("{}, from round {}", what, seen.first_round + 1);
    } else {
      notes.push_back("NVML showed " + what + ", too seldom to disturb the run");
    }
  }
  if (is_power_capped_) notes.emplace_back("the card ran into its power limit");
  if (slowest_start_ && !slowest_start_->is_at_top_clock()) {
    notes.push_back(fmt::format(
        "the card did not reach its top SM clock of {:.0f} MHz: cases started from {:.0f} to "
        "{:.0f} MHz. A power cap, locked clocks or heat can hold it down",
        slowest_start_->rated_clock_mhz, slowest_start_->settled_clock_mhz, best_start_mhz_));
  }
}

void card_log::describe_company(std::vector<std::string>& notes) const {
  if (settings_.drives_display == true) notes.emplace_back("the card drives a display");
  if (!disturbance_.empty()) return;
  if (residents_ > 0) {
    notes.push_back(fmt::format("{} other {} on the card, and not seen at work", residents_,
                                residents_ == 1 ? "process was" : "processes were"));
    if (!unwatched_.empty()) {
      notes.back() += fmt::format(
          ", but work would have gone unnoticed while {} ran; measure on a card that nobody shares",
          fmt::join(unwatched_, " and "));
    }
  }
  if (was_interrupted_)
    notes.emplace_back("something else had the card for a moment, too seldom to disturb the run");
}

void card_log::describe(run_record& run) const {
  if (!disturbance_.empty()) run.header.disturbance = disturbance_;
  run.details.conditions = conditions_;
  describe_throttling(run);
  describe_company(run.details.notes);
  if (lacks_driver_log_) {
    run.details.notes.emplace_back(
        "this driver keeps no log, so a launch that is refused in a stripped library with its own "
        "CUDA runtime may go unnoticed; link that library to the shared runtime");
  }
  const auto note_setting = [&](const char* key, std::optional<int> value) {
    if (value) run.details.environment[key] = std::to_string(*value);
  };
  note_setting("power_limit_w", settings_.power_limit_w);
  note_setting("application_clock_mhz", settings_.application_sm_clock_mhz);
}

}  // namespace perfcheck
