#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace perfcheck {

// What NVML says of a card at one moment. Any query may be unsupported. Nothing is ever set.
struct card_state {
  std::optional<int> sm_clock_mhz;
  std::optional<int> memory_clock_mhz;
  std::optional<int> temperature_c;
  std::optional<std::uint64_t> throttle_bits;
  std::optional<std::uint64_t> uncorrected_errors;
  std::optional<int> processes;
};

struct card_settings {
  std::optional<int> max_sm_clock_mhz;
  std::optional<int> application_sm_clock_mhz;
  std::optional<int> power_limit_w;
  std::optional<bool> persistent;
  std::optional<bool> drives_display;
};

// The release, such as 580.178.04, which CUDA's own "driver version" is not.
std::optional<std::string> driver_release();

// How many cards come before it on the PCI bus. None if one is closed to this process or has MIG
// on, as CUDA may then count otherwise.
std::optional<int> number_on_bus(const std::string& uuid);

enum class confidential_computing { off, not_ready, ready };
confidential_computing read_confidential_computing();

// Cards go by UUID, as NVML's indices are not CUDA's ordinals. For a MIG instance, state and
// settings are those of its whole card.
card_state read_card_state(const std::string& uuid);
card_settings read_card_settings(const std::string& uuid);
// With an MPS server's clients. In a container, processes outside it are left out.
std::optional<int> count_compute_processes(const std::string& uuid);
std::optional<int> utilization_percent(const std::string& uuid);

}  // namespace perfcheck
