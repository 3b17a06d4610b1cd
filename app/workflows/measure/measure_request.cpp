#include "app/workflows/measure/measure_request.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/project/quantities.hpp"
#include "support/environment.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"

namespace perfcheck {
namespace {

std::string device_request(const measure_request& request) {
  return request.device.value_or(environment_variable("PERFCHECK_DEVICE").value_or("0"));
}

}  // namespace

round_limits requested_rounds(const measure_request& request, const project_config& config) {
  if (request.rounds && *request.rounds < 1)
    throw user_error(fmt::format("--rounds must be at least 1, not {}", *request.rounds));
  // A budget on the command line asks for more than the configured rounds.
  if (request.budget) return {request.rounds, parse_seconds(*request.budget, "--budget")};
  return {request.rounds ? request.rounds : config.rounds, config.budget_seconds};
}

measure_settings requested_settings(const measure_request& request, const project_config& config) {
  measure_settings settings;
  settings.timeout_seconds = request.timeout
                                 ? parse_seconds(*request.timeout, "--timeout")
                                 : config.timeout_seconds.value_or(settings.timeout_seconds);
  if (settings.timeout_seconds <= 0) throw user_error("--timeout must be longer than 0");
  if (request.seed) settings.seed = *request.seed;
  settings.takes_footprints = config.footprints && !request.skip_footprints;
  heed_policy(settings, config.policy);
  return settings;
}

void heed_policy(measure_settings& settings, const gate_policy& policy) {
  short_round_terms& terms = *settings.short_rounds;
  terms.tolerance = std::min(terms.tolerance, policy.threshold);
  for (const threshold_rule& rule : policy.thresholds)
    terms.tolerance = std::min(terms.tolerance, rule.threshold);
  for (const gated_counter& gate : policy.counters) terms.gated_counters.insert(gate.name.text());
}

std::vector<device> requested_devices(const measure_request& request) {
  return select_devices(device_request(request));
}

device requested_device(const measure_request& request) {
  if (device_request(request) == "all") {
    throw user_error("this command measures on one card; only `run` takes --device all");
  }
  return requested_devices(request).front();
}

std::string digest_of_typed(const std::vector<std::string>& arguments) {
  if (arguments.empty()) return "";
  return hash_text(fmt::to_string(fmt::join(arguments, "\n"))).substr(0, 8);
}

}  // namespace perfcheck
