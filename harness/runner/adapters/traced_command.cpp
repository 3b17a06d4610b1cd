#include "baselines/model/series.hpp"
#include "harness/runner/adapters/command_adapter.hpp"
#include "harness/runner/adapters/program_kinds.hpp"
#include "harness/runner/benchmark_process.hpp"
#include "harness/runner/traced_process.hpp"
#include "harness/runner/waiting_room.hpp"
#include "harness/tracer/reader/trace_cases.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace perfcheck {
namespace {

using trace_format::purpose;

// One run of a traced program.
class traced_run : public command_adapter {
 public:
  traced_run(const benchmark_program& program, purpose wanted, std::shared_ptr<waiting_room> room)
      : command_adapter(program, timing_method::traced(program.reading->trace.overlap, false)),
        room_(std::move(room)),
        purpose_(wanted) {}

 protected:
  process_result run_traced(process_request request, const trace_request& trace,
                            const std::filesystem::path& scratch) const {
    if (has_output_file()) room_->close();  // its name differs from process to process
    require_tracer(request);
    process_result ended = room_->run(request, tracer_settings(trace, scratch));
    if (!room_->wants_retry(!ended.succeeded())) return ended;
    remove_folder(trace_folders_in(scratch).traces);
    return room_->run(request, tracer_settings(trace, scratch));
  }

  std::shared_ptr<waiting_room> room_;
  mutable bool marks_its_warm_up_ = false;  // as its last run showed

 private:
  void prepare(process_request& request, const std::filesystem::path& /*scratch*/) const override {
    // Each launch is waited for, and followed by a rest.
    constexpr int slowdown_by_resting = 4;
    if (purpose_ != purpose::timeline) *request.timeout *= slowdown_by_resting;
  }

  process_result execute(const process_request& request,
                         const std::filesystem::path& scratch) const override {
    return run_traced(request, {purpose_, reading().trace.overlap}, scratch);
  }

  command_outcome read(const process_result& /*ended*/,
                       const std::filesystem::path& scratch) const override {
    traced_cases found = cases_of_trace(trace_folders_in(scratch).traces, reading());
    marks_its_warm_up_ = found.marks_its_warm_up;
    return {.cases = std::move(found.cases), .notes = std::move(found.notes)};
  }

  purpose purpose_;
};

class traced_command : public traced_run {
 public:
  explicit traced_command(const benchmark_program& program)
      : traced_run(program, purpose::timeline, std::make_shared<waiting_room>()) {}

  // The run that listed the cases will not do: it may have had to compile and tune.
  footprint_pass take_footprints(const program_round& untimed,
                                 const std::vector<suite_case>& cases) const override {
    const temporary_folder scratch;
    const process_result ended =
        run_traced(command_writing_to(program(), untimed.target, output_file(scratch.path()),
                                      untimed.timeout_seconds),
                   trace_for_footprints, scratch.path());
    if (!ended.succeeded()) throw user_error("the program " + describe_ending(ended));
    footprint_pass pass{footprints_of_command(trace_folders_in(scratch.path()), reading())};
    for (const suite_case& each : cases) {
      // A kernel's rounds have told all but its code.
      if (!pass.footprints.contains(each.name) &&
          !is_single_kernel(each.name, timing_method{each.selector.front()}))
        pass.failures[each.name] = "the program did not give it in the untimed pass";
    }
    return pass;
  }

 private:
  // Rests would undo the overlap that a user has asked for.
  command_outcome measure(const program_round& round) const override {
    if (reading().trace.overlap) return command_adapter::measure(round);
    // Rests would only prolong a warm-up, and may upset its autotuning.
    const traced_run rested{
        program(), marks_its_warm_up_ ? purpose::rested_while_profiling : purpose::rested, room_};
    command_outcome outcome = rested.run_once(round.target, round.timeout_seconds, round.on_tick);
    if (!outcome.failure.empty() || !has_elapsed(reading().trace)) return outcome;
    command_outcome timeline = command_adapter::measure(round);
    if (!timeline.failure.empty()) return timeline;
    take_elapsed(outcome.cases, timeline.cases);
    return outcome;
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
