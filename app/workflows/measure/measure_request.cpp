#include "app/workflows/measure/measure_request.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "app/project/quantities.hpp"
#include "support/console.hpp"
#include "support/environment.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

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
  return settings;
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

process_result run_build(const project_config& config, const std::filesystem::path& root,
                         process_output output) {
  if (config.build.empty()) return {};
  // This lets find_package(perfcheck) find the library that came with this program.
  const std::string prefix =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  return run_process(
      {.arguments = {"/bin/sh", "-c", "exec 2>&1; " + config.build},
       .directory = root,
       .environment = {{"perfcheck_DIR", environment_variable("perfcheck_DIR").value_or(prefix)}},
       .output = output});
}

void build_project(const project& here, const measure_request& request) {
  if (request.skip_build || here.config.build.empty()) return;
  print_note(request.shows_build ? "building: " + here.config.build
                                 : "building (--verbose shows the log)");
  const process_result built = run_build(
      here.config, here.root, request.shows_build ? process_output::show : process_output::capture);
  if (built.succeeded()) return;
  write_all(STDERR_FILENO, built.out + built.err, "to standard error");
  throw user_error(fmt::format("the build command {}, so nothing was measured", built.describe()));
}

}  // namespace perfcheck
