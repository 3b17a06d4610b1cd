#include "harness/runner/run_outline.hpp"

#include "baselines/record/dates.hpp"
#include "baselines/record/shell_word.hpp"
#include "support/environment.hpp"
#include "support/hash.hpp"

namespace perfcheck {

run_record outline_run(const suite& cases, const device& target) {
  const device host = host_device();
  run_record run{.header = {.id = random_id(),
                            .date = current_time(),
                            .gpu = target.model,
                            .driver = target.driver,
                            .card = target.id,
                            .shard = cases.selection.shard,
                            .filter = cases.selection.filter},
                 .details = {.environment = {{"host", host.id}, {"cpu", host.model}},
                             .binaries = cases.binaries,
                             .planned_cases = cases.case_names(),
                             .unselected_cases = cases.unselected,
                             .peak_bytes_per_second = target.peak_bytes_per_second}};
  for (const char* name :
       {"CUDA_LAUNCH_BLOCKING", "CUDA_MODULE_LOADING", "CUDA_DEVICE_MAX_CONNECTIONS"}) {
    if (const auto value = environment_variable(name)) run.details.environment[name] = *value;
  }
  if (!target.is_host && environment_variable("CUDA_LAUNCH_BLOCKING") == "1") {
    run.header.disturbance = "CUDA_LAUNCH_BLOCKING=1";
  }
  for (const suite_program& entry : cases.programs) {
    for (const std::string& argument : entry.program.arguments) {
      std::string& words =
          run.details.settings["arguments of " + entry.program.path.filename().string()];
      words += (words.empty() ? "" : " ") + shell_word(argument);
    }
  }
  return run;
}

}  // namespace perfcheck
