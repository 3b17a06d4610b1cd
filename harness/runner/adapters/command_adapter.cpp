#include "harness/runner/adapters/command_adapter.hpp"

#include <algorithm>

#include "harness/runner/benchmark_process.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

std::string with_last_lines(const std::string& message, const process_result& ended) {
  const std::string lines = last_lines_of(ended);
  return message + (lines.empty() ? "; it printed nothing" : "; its last lines: " + lines);
}

}  // namespace

process_request command_writing_to(const benchmark_program& program, const device& target,
                                   const std::filesystem::path& file, double timeout_seconds) {
  process_request request = benchmark_command(program, target);
  request.timeout = std::chrono::ceil<std::chrono::milliseconds>(
      std::chrono::duration<double>{program.timeout_seconds.value_or(timeout_seconds)});
  for (std::string& word : request.arguments)
    word = replaced(word, output_placeholder, file.native());
  for (auto& [name, value] : request.environment)
    value = replaced(value, output_placeholder, file.native());
  return request;
}

bool command_adapter::has_output_file() const {
  const auto names_it = [](const std::string& text) {
    return text.find(output_placeholder) != std::string::npos;
  };
  return std::ranges::any_of(program_.arguments, names_it) ||
         std::ranges::any_of(program_.environment,
                             [&](const auto& entry) { return names_it(entry.second); });
}

command_outcome command_adapter::run_once(const device& target, double timeout_seconds,
                                          const std::function<void()>& on_tick,
                                          file_watch* watch) const {
  if (!is_directory(program_.directory))
    return {.failure = "its folder, " + program_.directory.string() + ", does not exist"};
  const temporary_folder scratch;
  process_request request =
      command_writing_to(program_, target, output_file(scratch.path()), timeout_seconds);
  request.keep_running = [&] {
    on_tick();
    return true;
  };
  request.watch = watch;
  prepare(request, scratch.path());
  const process_result ended = execute(request, scratch.path());

  command_outcome outcome;
  try {
    if (watch != nullptr && !watch->uses().trespass.empty())
      throw user_error(trespass_message(watch->uses()));
    if (ended.ending == process_ending::timed_out)
      throw user_error(timeout_message(program_.timeout_seconds.value_or(timeout_seconds)));
    if (!ended.succeeded()) throw user_error("the program " + ended.describe());
    outcome = read(ended, scratch.path());
  } catch (const user_error& cause) {
    outcome.failure = cause.what();
  }
  // A program that could not write may say so in any way, or leave a file that is cut short.
  if (!outcome.failure.empty() ||
      std::ranges::count(outcome.cases, case_status::failed, &case_result::status) > 0) {
    require_room_in(scratch.path());
  } else if (has_output_file()) {
    require_room_in(scratch.path(), 1);
  }
  outcome.seconds = ended.seconds;
  if (!outcome.failure.empty()) outcome.failure = with_last_lines(outcome.failure, ended);
  for (case_result& result : outcome.cases) {
    // Whatever a program does on a GPU, its figures get the GPU's margins.
    if (target.is_host) {
      result.kind = case_kind::host;
    } else if (result.kind != case_kind::transfer) {
      result.kind = case_kind::gpu;
    }
    // Its samples may differ by design, as the layers of a model do. Only rounds show its noise.
    for (round_result& round : result.rounds) round.summary.standard_error_ns = 0;
    if (result.status == case_status::failed)
      result.message = with_last_lines(result.message, ended);
  }
  return outcome;
}

case_result command_adapter::failed_case(const std::string& name, const device& target,
                                         std::string why) const {
  return {.name = name,
          .kind = target.is_host ? case_kind::host : case_kind::gpu,
          .status = case_status::failed,
          .message = std::move(why),
          .method = method_};
}

void command_adapter::run_round(const program_round& round, std::vector<suite_case> cases) const {
  round.on_start(reading().name);
  const std::string& failed_before = cases.front().listing_failure;
  command_outcome outcome =
      failed_before.empty() ? measure(round) : command_outcome{.failure = failed_before};
  std::map<std::string_view, const case_result*> results;
  for (const case_result& result : outcome.cases) results.emplace(result.name, &result);
  for (const suite_case& entry : cases) {
    const timing_method method{entry.selector.front()};
    const auto found = results.find(entry.name);
    const case_result* result = found != results.end() ? found->second : nullptr;
    if (result != nullptr && result->method == method) {
      round.on_result(*result);
    } else if (result != nullptr && result->status == case_status::failed) {
      round.on_result(failed_case(entry.name, round.target, result->message));
    } else if (!outcome.failure.empty()) {
      round.on_result(failed_case(entry.name, round.target, outcome.failure));
    } else if (method.is_of_a_kernel()) {
      round.add_note("not every run of " + reading().name +
                     " gave the same kernels' cases, so some have fewer rounds or none; its ranges "
                     "and sums count all kernels");
    } else {
      round.on_result(failed_case(entry.name, round.target,
                                  "the program gave it once, and then not, or in another unit"));
    }
  }
}

case_listing listing_of_command(const std::shared_ptr<const command_adapter>& adapter,
                                listing_probe& probe) {
  file_watch watch;
  watch.sees_lookups = true;
  watch.forbids_writing = probe.flagged.program.forbids_writing;
  case_listing listing{.adapter = adapter,
                       .traits = {.runs_whole = true},
                       .trial = adapter->run_once(
                           probe.target, probe.timeout_seconds, [] {}, &watch),
                       .trial_uses = watch.uses()};
  const command_outcome& outcome = listing.trial;
  listing.traits.start_seconds = outcome.seconds;
  for (const case_result& result : outcome.cases) {
    listing.cases.push_back({.name = result.name, .selector = {result.method.text()}});
    if (outcome.contexts.contains(result.name))
      listing.cases.back().printed = outcome.contexts.at(result.name);
  }
  if (listing.cases.empty()) {
    listing.cases.push_back({.name = probe.flagged.program.reading->name,
                             .selector = {""},
                             .listing_failure = outcome.failure});
  }
  return listing;
}

}  // namespace perfcheck
