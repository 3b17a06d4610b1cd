#include "harness/runner/profiled_case.hpp"

#include <fmt/format.h>

#include "baselines/formats/record_reader.hpp"
#include "baselines/record/case_plan.hpp"
#include "harness/runner/adapters/command_adapter.hpp"
#include "harness/runner/run_outline.hpp"
#include "harness/runner/traced_process.hpp"
#include "harness/tracer/reader/trace_samples.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/secrets.hpp"
#include "support/text.hpp"

namespace perfcheck {

process_request profiled_case_command(const suite& cases, const suite_case& chosen,
                                      const device& target,
                                      const profiled_case_settings& settings) {
  const suite_program& owner = cases.programs[chosen.program];
  if (!owner.traits.links_perfcheck) {
    throw user_error(
        fmt::format("cannot profile {}: {} does not link perfcheck, so it has no ranges; with "
                    "--read trace, it has the cases of its own ranges and kernels",
                    chosen.name, owner.program.path.string()));
  }
  const std::string plan_file = settings.results_file.string() + ".plan";
  write_file(plan_file, plan_line({.benchmark_name = chosen.selector.front(),
                                   .capture = false,
                                   .hold = settings.hold,
                                   .samples = settings.samples,
                                   .timed = settings.timed}));
  process_request request =
      command_writing_to(owner.program, target, settings.results_file.string() + ".output", 0);
  owner.adapter->prepare_for_plan(request);
  request.environment[plan_variable] = plan_file;
  request.environment[records_variable] = settings.results_file;
  return request;
}

std::vector<traced_sample> trace_profiled_case(process_request command, const device& target,
                                               std::size_t samples) {
  const temporary_folder scratch;
  // One kernel at a time would deadlock behind the hold.
  if (!target.is_host)
    inject_tracer(command, {.overlap = true, .keeps_cubins = true}, scratch.path());
  // A failure is told with the case's result.
  if (!run_process(command).succeeded()) return {};
  return target.is_host ? std::vector<traced_sample>(samples)
                        : samples_of_linked_case(trace_folders_in(scratch.path()), samples);
}

run_record read_profiled_case(const suite& cases, const suite_case& chosen, const device& target,
                              const profiled_case_settings& settings) {
  run_record run = outline_run(cases, target);
  run.header.purpose = run_purpose::profiled;
  run.details.planned_cases = {chosen.name};
  run.cases = {{.name = chosen.name,
                .status = case_status::failed,
                .message = "the benchmark ended before the case did"}};
  if (!exists(settings.results_file)) return run;
  for (const std::string& line : split(read_file(settings.results_file), '\n')) {
    record parsed = parse_record(line, settings.results_file);
    if (auto* opening = std::get_if<run_record>(&parsed)) {
      run.details.environment.merge(opening->details.environment);
    } else if (auto* result = std::get_if<case_result>(&parsed)) {
      result->name = chosen.name;
      result->message = without_secrets(result->message);
      run.cases = {std::move(*result)};
    }
  }
  return run;
}

}  // namespace perfcheck
