#include "harness/runner/card_findings.hpp"

#include <fmt/format.h>

namespace perfcheck {
namespace {

node_finding process_finding(const card_company& company) {
  if (company.is_busy == true)
    return {"processes", fitness::disturbed, "another is at work on the card; see `nvidia-smi`"};
  if (company.processes > 0) {
    return {"processes", fitness::note,
            fmt::format("{} other on the card, {}", *company.processes,
                        company.is_busy ? "idle" : "and NVML does not tell whether at work")};
  }
  if (!company.processes || !company.is_busy)
    return {"processes", fitness::note, "NVML does not tell whether another uses the card"};
  return {"processes", fitness::ok, "nothing else computes on the card"};
}

node_finding throttling_finding(std::optional<std::uint64_t> bits) {
  if (!bits) return {"throttling", fitness::note, "NVML does not tell"};
  node_finding found{"throttling"};
  for (const throttle_reason& reason : throttle_reasons(*bits)) {
    found.text += (found.text.empty() ? "" : ", ") + reason.name;
    found.state = std::max(found.state, reason.disturbs ? fitness::disturbed : fitness::note);
  }
  if (found.text.empty()) found.text = "none";
  return found;
}

std::string reading(std::optional<int> value) { return value ? std::to_string(*value) : "?"; }

}  // namespace

std::vector<node_finding> card_findings(const card_state& state, const card_settings& settings,
                                        const card_company& company) {
  std::vector<node_finding> found{
      process_finding(company),
      throttling_finding(state.throttle_bits),
      {"state", fitness::ok,
       fmt::format("SM {} of {} MHz, memory {} MHz, {} °C, limit {} W", reading(state.sm_clock_mhz),
                   reading(settings.max_sm_clock_mhz), reading(state.memory_clock_mhz),
                   reading(state.temperature_c), reading(settings.power_limit_w))}};
  if (state.uncorrected_errors.value_or(0) > 0) {
    found.push_back({"memory", fitness::note,
                     fmt::format("{} uncorrected errors since the driver loaded; one more during "
                                 "a run marks it as disturbed",
                                 *state.uncorrected_errors)});
  }
  if (settings.drives_display == true) {
    found.push_back({"display", fitness::note, "the card drives one, which adds noise"});
  }
  if (settings.persistent == false) {
    found.push_back({"persistence", fitness::note, "off, so each round may start more slowly"});
  }
  return found;
}

}  // namespace perfcheck
