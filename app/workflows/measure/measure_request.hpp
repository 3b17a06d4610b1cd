#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/project/project.hpp"
#include "baselines/verdict/gate/round_schedule.hpp"
#include "harness/runner/measurement.hpp"
#include "support/process.hpp"

namespace perfcheck {

constexpr const char* bundled_suite_name = "perfcheck-suite";

// What `run`, `ab`, `bisect`, `profile` and `compare --confirm` are told about measuring.
struct measure_request {
  std::vector<std::string> executables;
  std::vector<std::string> arguments;  // for the executables
  std::optional<std::string> read;     // how, if they cannot list cases
  std::string filter;
  std::string only_case;  // if not empty, commands that cannot give it need not run
  std::optional<int> rounds;
  std::optional<std::string> budget;
  std::optional<std::string> device;
  std::optional<std::string> timeout;
  std::optional<int> seed;
  bool skip_build = false;
  bool shows_build = false;
  bool skip_footprints = false;
};

// Each of these takes the flag, else the environment, else perfcheck.toml, else the default.
round_limits requested_rounds(const measure_request& request, const project_config& config);
measure_settings requested_settings(const measure_request& request, const project_config& config);
// Keeps short rounds from hiding what this policy gates, besides what the config does.
void heed_policy(measure_settings& settings, const gate_policy& policy);
std::vector<device> requested_devices(const measure_request& request);
device requested_device(const measure_request& request);  // refuses "all"

// For `typed_arguments_setting`; empty if there are none.
std::string digest_of_typed(const std::vector<std::string>& arguments);

}  // namespace perfcheck
