#include "harness/runner/adapters/command_adapter.hpp"
#include "harness/runner/adapters/program_kinds.hpp"
#include "harness/runner/benchmark_process.hpp"
#include "harness/runner/traced_process.hpp"
#include "harness/tracer/reader/trace_cases.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace perfcheck {
namespace {

class traced_command : public command_adapter {
 public:
  explicit traced_command(const benchmark_program& program)
      : command_adapter(program, timing_method::traced(program.reading->trace.overlap, false)) {}

  // The run that listed the cases will not do: it may have had to compile and tune.
  footprint_pass take_footprints(const program_round& untimed,
                                 const std::vector<suite_case>& cases) const override {
    const temporary_folder scratch;
    process_request request = command_writing_to(
        program(), untimed.target, output_file(scratch.path()), untimed.timeout_seconds);
    const footprint_folders folders = inject_footprint_tracer(request, scratch.path());
    if (const process_result ended = run_process(request); !ended.succeeded())
      throw user_error("the program " + describe_ending(ended));
    footprint_pass pass{footprints_of_command(folders, reading())};
    for (const suite_case& each : cases) {
      if (!pass.footprints.contains(each.name))
        pass.failures[each.name] = "the program did not give it in the untimed pass";
    }
    return pass;
  }

 private:
  static std::filesystem::path traces_in(const std::filesystem::path& scratch) {
    return scratch / "traces";
  }

  void prepare(process_request& request, const std::filesystem::path& scratch) const override {
    create_directory(traces_in(scratch));
    inject_tracer(request, reading().trace, traces_in(scratch));
  }

  command_outcome read(const process_result& /*ended*/,
                       const std::filesystem::path& scratch) const override {
    traced_cases found = cases_of_trace(traces_in(scratch), reading());
    return {.cases = std::move(found.cases), .notes = std::move(found.notes)};
  }
};

}  // namespace

std::optional<case_listing> open_traced_command(listing_probe& probe) {
  const benchmark_program& program = probe.flagged.program;
  if (!program.reading || program.reading->kind != reading_kind::trace) return std::nullopt;
  if (probe.target.is_host) {
    const std::string why = program.reading->name + " is traced, so it has cases only on a GPU";
    return case_listing{.traits = {.runs_whole = true}, .trial = {.failure = why, .notes = {why}}};
  }
  return listing_of_command(std::make_shared<traced_command>(program), probe);
}

}  // namespace perfcheck
