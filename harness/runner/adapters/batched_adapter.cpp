#include "harness/runner/adapters/batched_adapter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <map>

#include "baselines/formats/foreign_results.hpp"
#include "harness/runner/benchmark_process.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace perfcheck {
namespace {

const case_result* reported_as(const std::string& name, const std::vector<foreign_round>& found) {
  for (const foreign_round& part : found) {
    const auto result = std::ranges::find(part.cases, name, &case_result::name);
    if (result != part.cases.end()) return &*result;
  }
  return nullptr;
}

bool has_failed(const case_result& result) { return result.status == case_status::failed; }

}  // namespace

batched_adapter::attempt batched_adapter::read_attempt(const program_round& round,
                                                       const std::vector<suite_case>& cases,
                                                       std::vector<foreign_round> found,
                                                       const process_result& ended) const {
  for (foreign_round& part : found) round.details.environment.merge(part.environment);
  attempt read;
  for (const suite_case& entry : cases) {
    const case_result* result = reported_as(own_name_of(entry), found);
    if (result == nullptr) result = reported_as(other_name_of(entry, cases.size() == 1), found);
    if (result != nullptr) {
      read.results.emplace_back(*result).name = entry.name;
      read.results.back().method = empty_result(round, entry).method;
      if (result->status == case_status::ok && proves_heavy(round, entry, *result, found.front()))
        read.found_heavy |= round.short_rounds->heavy_cases.insert(entry.name).second;
    } else if (const auto cause = why_unreported(round, entry, found, ended)) {
      return {.failure = fmt::format("the benchmark listed {}, but did not report it{}{}",
                                     entry.name, cause->empty() ? "" : ": ", *cause)};
    }
  }
  return read;
}

process_result batched_adapter::execute(process_request request, const program_round& round,
                                        std::size_t cases,
                                        const std::filesystem::path& results_file) const {
  request.watch = round.watch;
  const std::chrono::duration<double> patience{
      round.timeout_seconds * static_cast<double>(writes_as_it_goes() ? 1 : cases)};
  auto last_growth = std::chrono::steady_clock::now();
  std::uintmax_t last_size = 0;
  request.keep_running = [&] {
    round.on_tick();
    std::error_code absent;
    const auto now = std::chrono::steady_clock::now();
    if (const auto size = file_size(results_file, absent); size != last_size) {
      last_size = size;
      last_growth = now;
    }
    return now - last_growth < patience;
  };
  return run_process(request);
}

batched_adapter::attempt batched_adapter::try_together(const program_round& round,
                                                       const std::vector<suite_case>& cases) const {
  const temporary_folder scratch;
  const auto results_file = scratch.path() / "results.json";
  const tool_task task = round.is_timed ? tool_task::measure : tool_task::touch;
  round.on_start(cases.front().name);
  const process_result ended =
      execute(command_for(round, cases, task, results_file), round, cases.size(), results_file);
  if (ended.ending == process_ending::timed_out)
    return {.failure = timeout_message(round.timeout_seconds)};
  if (!ended.succeeded()) {
    require_room_in(scratch.path());
    return {.failure = "the benchmark " + describe_ending(ended)};
  }
  if (task == tool_task::touch) return {};  // so brief a run may well have no usable time
  const char* hint = exists(results_file) ? "" : "; if it is another kind of program, see --read";
  try {
    attempt read = read_attempt(round, cases, read_results(results_file, ended), ended);
    if (!read.failure.empty()) require_room_in(scratch.path());
    return read;
  } catch (const user_error& unreadable) {
    require_room_in(scratch.path());
    return {.failure =
                std::string{"the benchmark left no usable results: "} + unreadable.what() + hint};
  }
}

bool batched_adapter::fails_alone(const program_round& round, const suite_case& entry) const {
  attempt alone = try_together(round, {entry});
  if (alone.found_heavy) alone = try_together(round, {entry});
  if (!alone.failure.empty()) {
    alone.results = {empty_result(round, entry)};
    set_failure(alone.results.front(), alone.failure);
  }
  for (const case_result& result : alone.results) round.on_result(result);
  return std::ranges::any_of(alone.results, has_failed);
}

void batched_adapter::run_group(const program_round& round,
                                const std::vector<suite_case>& group) const {
  attempt together = try_together(round, group);
  if (together.found_heavy && std::ranges::none_of(together.results, has_failed))
    return run_round(round, group);
  // A case that reports an error may have spoilt the CUDA context for the rest.
  if (!together.failure.empty() || std::ranges::any_of(together.results, has_failed)) {
    bool found_culprit = false;
    for (const suite_case& entry : group) found_culprit |= fails_alone(round, entry);
    if (found_culprit) return;
    // An error that does not come back was an error all the same.
    std::erase_if(together.results, [](const case_result& any) { return !has_failed(any); });
    if (!together.failure.empty()) {
      round.add_note(fmt::format("the cases of {} ran one by one, since together they failed: {}",
                                 flagged_.program.path.filename().string(), together.failure));
    }
  }
  for (case_result& result : together.results) round.on_result(std::move(result));
}

std::vector<std::vector<suite_case>> batched_adapter::groups_of(
    const program_round& round, std::vector<suite_case> cases) const {
  std::stable_partition(cases.begin(), cases.end(),
                        [&](const suite_case& entry) { return !ends_its_process(round, entry); });
  std::vector<std::vector<suite_case>> groups;
  std::map<std::string, std::size_t> filling;  // by kind
  for (suite_case& entry : cases) {
    std::size_t& group =
        filling.try_emplace(kind_of_process(round, entry), groups.size()).first->second;
    if (group == groups.size() || groups[group].size() == most_cases_a_process ||
        ends_its_process(round, groups[group].back())) {
      group = groups.size();
      groups.emplace_back();
    }
    groups[group].push_back(std::move(entry));
  }
  return groups;
}

void batched_adapter::run_round(const program_round& round, std::vector<suite_case> cases) const {
  for (const std::vector<suite_case>& group : groups_of(round, std::move(cases))) {
    if (group.size() == 1) {
      fails_alone(round, group.front());
    } else {
      run_group(round, group);
    }
  }
}

batched_adapter::traced_group batched_adapter::trace_group(
    const program_round& untimed, const std::vector<suite_case>& group,
    const std::filesystem::path& scratch) const {
  const auto results_file = scratch / "results.json";
  process_request request = command_for(untimed, group, tool_task::call_once, results_file);
  trace_folders folders = inject_tracer(request, trace_for_footprints, scratch);
  const process_result ended = execute(std::move(request), untimed, group.size(), results_file);
  if (!ended.succeeded()) throw user_error("under the tracer it " + describe_ending(ended));
  return {std::move(folders), results_file};
}

footprint_pass batched_adapter::take_footprints(const program_round& untimed,
                                                const std::vector<suite_case>& cases) const {
  footprint_pass pass;
  for (const std::vector<suite_case>& group : groups_of(untimed, cases)) {
    const temporary_folder scratch;
    const traced_group traced = trace_group(untimed, group, scratch.path());
    const std::vector<case_footprint> marked = footprints_of_marked_calls(traced.folders);
    // Marks have no names, so nothing tells whose they are if a case made two.
    const std::vector<std::string> names = marked_names(traced.results_file);
    if (names.size() != marked.size()) continue;
    for (const suite_case& entry : group) {
      auto name = std::ranges::find(names, own_name_of(entry));
      if (name == names.end())
        name = std::ranges::find(names, other_name_of(entry, group.size() == 1));
      if (name != names.end()) pass.footprints[entry.name] = marked[name - names.begin()];
    }
  }
  return pass;
}

footprint_pass batched_adapter::take_footprint_alone(const program_round& untimed,
                                                     const suite_case& entry) const {
  const temporary_folder scratch;
  footprint_pass pass;
  if (auto whole = footprint_of_process(trace_group(untimed, {entry}, scratch.path()).folders))
    pass.footprints[entry.name] = std::move(*whole);
  return pass;
}

}  // namespace perfcheck
