#include "harness/runner/nvml.hpp"

#include <algorithm>
#include <array>

#include "harness/binary/shared_library.hpp"

namespace perfcheck {
namespace {

// From nvml.h, which some toolkits lack.
constexpr int nvml_success = 0;
constexpr int nvml_insufficient_size = 7;
constexpr int nvml_clock_sm = 1;
constexpr int nvml_clock_memory = 2;
constexpr int nvml_temperature_gpu = 0;
constexpr int nvml_uncorrected_errors = 1;
constexpr int nvml_since_driver_load = 0;

const shared_library& nvml() {
  static const shared_library library = [] {
    shared_library opened{"libnvidia-ml.so.1"};
    opened.call("nvmlInit_v2");
    return opened;
  }();
  return library;
}

void* nvml_card(const std::string& uuid) {
  void* card = nullptr;
  const auto status = nvml().call("nvmlDeviceGetHandleByUUID", uuid.c_str(), &card);
  return status == nvml_success ? card : nullptr;
}

// A MIG instance answers only for its processes, and its card for the rest.
void* whole_card(const std::string& uuid) {
  void* card = nvml_card(uuid);
  void* parent = nullptr;
  const bool has_parent =
      card != nullptr &&
      nvml().call("nvmlDeviceGetDeviceHandleFromMigDeviceHandle", card, &parent) == nvml_success;
  return has_parent ? parent : card;
}

std::optional<int> length_of_list(const char* function, void* card) {
  if (card == nullptr) return std::nullopt;
  unsigned count = 0;  // with no room for the list, NVML answers with its length
  const auto status = nvml().call(function, card, &count, static_cast<void*>(nullptr));
  if (status == nvml_insufficient_size) return static_cast<int>(count);
  return status == nvml_success ? std::optional{0} : std::nullopt;
}

// Most queries take the card, perhaps some selectors, and where to put the answer.
template <class Answer, class Raw = unsigned>
std::optional<Answer> ask(const char* function, void* card, auto... selectors) {
  Raw answer{};
  if (card == nullptr || nvml().call(function, card, selectors..., &answer) != nvml_success) {
    return std::nullopt;
  }
  return static_cast<Answer>(answer);
}

// Domain, bus and device.
std::optional<std::array<unsigned, 3>> place_on_bus(void* card) {
  struct pci_info {
    std::array<char, 16> old_name;
    std::array<unsigned, 3> place;
    std::array<unsigned, 2> product;
    std::array<char, 32> name;
  };
  const auto info = ask<pci_info, pci_info>("nvmlDeviceGetPciInfo_v3", card);
  return info ? std::optional{info->place} : std::nullopt;
}

}  // namespace

std::optional<std::string> driver_release() {
  char release[80] = {};
  const auto status = nvml().call("nvmlSystemGetDriverVersion", +release, unsigned{sizeof release});
  if (status != nvml_success) return std::nullopt;
  return release;
}

std::optional<int> number_on_bus(const std::string& uuid) {
  const auto own = place_on_bus(nvml_card(uuid));
  unsigned count = 0;
  if (!own || nvml().call("nvmlDeviceGetCount_v2", &count) != nvml_success) return std::nullopt;
  int earlier = 0;
  for (unsigned index = 0; index < count; ++index) {
    void* card = nullptr;
    unsigned is_mig = 0;
    unsigned is_pending = 0;
    nvml().call("nvmlDeviceGetHandleByIndex_v2", index, &card);
    const auto place = place_on_bus(card);
    if (!place) return std::nullopt;
    nvml().call("nvmlDeviceGetMigMode", card, &is_mig, &is_pending);
    if (is_mig != 0) return std::nullopt;
    earlier += *place < *own ? 1 : 0;
  }
  return earlier;
}

confidential_computing read_confidential_computing() {
  struct {
    unsigned environment, is_enabled, allows_developer_tools;
  } state{};
  nvml().call("nvmlSystemGetConfComputeState", &state);
  if (state.is_enabled == 0) return confidential_computing::off;
  unsigned accepts_work = 1;
  nvml().call("nvmlSystemGetConfComputeGpusReadyState", &accepts_work);
  return accepts_work == 0 ? confidential_computing::not_ready : confidential_computing::ready;
}

card_state read_card_state(const std::string& uuid) {
  void* card = whole_card(uuid);
  using wide = std::uint64_t;
  return {
      .sm_clock_mhz = ask<int>("nvmlDeviceGetClockInfo", card, nvml_clock_sm),
      .memory_clock_mhz = ask<int>("nvmlDeviceGetClockInfo", card, nvml_clock_memory),
      .temperature_c = ask<int>("nvmlDeviceGetTemperature", card, nvml_temperature_gpu),
      .throttle_bits = ask<wide, wide>("nvmlDeviceGetCurrentClocksThrottleReasons", card),
      .uncorrected_errors = ask<wide, wide>("nvmlDeviceGetTotalEccErrors", card,
                                            nvml_uncorrected_errors, nvml_since_driver_load),
      .processes = count_compute_processes(uuid),
  };
}

card_settings read_card_settings(const std::string& uuid) {
  void* card = whole_card(uuid);
  const auto limit_mw = ask<int>("nvmlDeviceGetEnforcedPowerLimit", card);
  return {
      .max_sm_clock_mhz = ask<int>("nvmlDeviceGetMaxClockInfo", card, nvml_clock_sm),
      .application_sm_clock_mhz = ask<int>("nvmlDeviceGetApplicationsClock", card, nvml_clock_sm),
      .power_limit_w = limit_mw ? std::optional{*limit_mw / 1000} : std::nullopt,
      .persistent = ask<bool>("nvmlDeviceGetPersistenceMode", card),
      .drives_display = ask<bool>("nvmlDeviceGetDisplayActive", card),
  };
}

std::optional<int> count_compute_processes(const std::string& uuid) {
  void* card = nvml_card(uuid);
  const auto listed = length_of_list("nvmlDeviceGetComputeRunningProcesses_v3", card);
  const auto clients = length_of_list("nvmlDeviceGetMPSComputeRunningProcesses_v3", card);
  // The first list has the server, and on some drivers its clients too.
  return clients > 0 ? std::max(listed.value_or(0), *clients + 1) : listed;
}

std::optional<int> utilization_percent(const std::string& uuid) {
  using of_processors_and_memory = std::array<unsigned, 2>;
  const auto rates = ask<of_processors_and_memory, of_processors_and_memory>(
      "nvmlDeviceGetUtilizationRates", nvml_card(uuid));
  return rates ? std::optional{static_cast<int>(rates->front())} : std::nullopt;
}

}  // namespace perfcheck
