#include "harness/runner/run_outline.hpp"

#include <fmt/format.h>

#include "baselines/record/dates.hpp"
#include "baselines/record/quoting.hpp"
#include "harness/runner/linked_binaries.hpp"
#include "support/environment.hpp"
#include "support/hash.hpp"

#include <algorithm>

namespace perfcheck {
namespace {

// The driver's compiler then makes the machine code, so a new driver can change it.
void note_ptx_compilation(const suite& cases, const device& target,
                          std::vector<std::string>& notes) {
  if (environment_variable("CUDA_FORCE_PTX_JIT") == "1") {
    notes.emplace_back("CUDA_FORCE_PTX_JIT=1 had every kernel compiled from PTX at load");
    return;
  }
  for (const auto& [missing, files] : binaries_compiled_at_load(cases.programs, target)) {
    notes.push_back(fmt::format(
        "kernels in {0} have no machine code for sm_{1}, and were compiled from PTX at load; add "
        "{1} to CMAKE_CUDA_ARCHITECTURES, or to CUDA_ARCHITECTURES where a target sets it",
        fmt::join(files, " and "), missing));
  }
}

void record_own_cards(const benchmark_program& program, const device& target,
                      run_details& details) {
  if (target.is_host || !program.environment.contains(visible_cards_variable)) return;
  const std::vector<std::string> cards = cards_named_in(program.environment, visible_gpus());
  details.environment["cards of " + shown_name(program)] = fmt::to_string(fmt::join(cards, ","));
  if (std::ranges::count(cards, target.id) > 0) return;
  details.notes.push_back(fmt::format(
      "the `env` of {} leaves out {}, the card that this run locks, watches and is stored under; "
      "choose one of its own with --device",
      shown_name(program), target.id));
}

}  // namespace

run_record outline_run(const suite& cases, const device& target) {
  const device host = host_device();
  run_record run{.header = {.id = random_id(),
                            .date = current_time(),
                            .gpu = target.model,
                            .driver = target.driver,
                            .card = target.id,
                            .shard = cases.selection.share.shard(),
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
  if (const std::string& digest = cases.selection.share.digest(); !digest.empty())
    run.details.settings[shard_times_setting] = digest;
  if (!target.is_host) note_ptx_compilation(cases, target, run.details.notes);
  for (const suite_program& entry : cases.programs) {
    const benchmark_program& program = entry.program;
    const std::string name = shown_name(program);
    const auto add_word = [&](const std::string& setting, const std::string& word) {
      std::string& words = run.details.settings[setting];
      words += (words.empty() ? "" : " ") + shell_word(word);
    };
    run.details.workloads[program.prefix + name] = program.workload;
    record_own_cards(program, target, run.details);
    if (program.reading) {
      for (const std::string& range : program.reading->trace.ranges)
        add_word("ranges of " + name, range);
      for (const std::string& kernel : program.reading->trace.kernels)
        add_word("kernels of " + name, kernel);
      const command_reading& reading = *program.reading;
      for (const std::string& how :
           reading.pattern.empty() ? reading.value_fields : std::vector{reading.pattern})
        add_word("figure of " + name, how);
    }
    run.details.notes.insert(run.details.notes.end(), entry.notes.begin(), entry.notes.end());
  }
  return run;
}

}  // namespace perfcheck
