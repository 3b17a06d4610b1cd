#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <set>

#include "baselines/formats/foreign_results.hpp"
#include "baselines/formats/nvbench_arguments.hpp"
#include "baselines/record/case_name.hpp"
#include "baselines/record/shell_word.hpp"
#include "harness/runner/benchmark_process.hpp"
#include "harness/runner/program_round.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace perfcheck {
namespace {

// Keeps a process's selection well within the limits of an argument and of std::regex.
constexpr std::size_t most_cases_a_process = 100;

bool is_nvbench(const program_round& round) { return round.program.kind == program_kind::nvbench; }

process_request selecting_command(const program_round& round, const std::vector<suite_case>& cases,
                                  const std::string& results_file) {
  benchmark_program program = round.program.program;
  if (is_nvbench(round)) {
    // The user's `-b`, and what follows it, are part of the selectors.
    program.arguments = split_nvbench_arguments(program.arguments).global;
    std::vector<std::string> arguments{"--jsonbin", results_file};
    std::set<std::vector<std::string>> given;  // states along an open axis share their selector
    for (const suite_case& entry : cases) {
      if (!given.insert(entry.selector).second) continue;
      arguments.insert(arguments.end(), entry.selector.begin(), entry.selector.end());
    }
    return benchmark_command(program, round.target, arguments);
  }
  std::string filter;
  for (const suite_case& entry : cases) {
    filter += (filter.empty() ? "" : "|") + exact_filter(entry.selector.front());
  }
  return benchmark_command(program, round.target,
                           {"--benchmark_filter=" + filter, "--benchmark_out=" + results_file,
                            "--benchmark_out_format=json"});
}

std::optional<case_result> reported_result(const program_round& round, const suite_case& entry,
                                           bool ran_alone,
                                           const std::vector<foreign_round>& found) {
  std::vector<std::string> names{entry.name.substr(round.program.program.prefix.size())};
  // A suffix that sets a case apart from its namesake is dropped when it runs without that one.
  if (!is_nvbench(round)) {
    names.push_back(stored_case_name(entry.selector.front()));
  } else if (ran_alone) {
    names.push_back(names.front().substr(0, names.front().rfind('#')));
  }
  for (const std::string& name : names) {
    for (const foreign_round& part : found) {
      for (const case_result& result : part.cases) {
        if (result.name != name) continue;
        case_result renamed = result;
        renamed.name = entry.name;
        return renamed;
      }
    }
  }
  return std::nullopt;
}

// What one process gave.
struct foreign_attempt {
  std::vector<case_result> results;
  std::string failure;  // why there are none
};

foreign_attempt read_attempt(const program_round& round, const std::vector<suite_case>& cases,
                             const std::filesystem::path& results_file) {
  std::error_code absent;
  if (file_size(results_file, absent) == 0 && !is_nvbench(round)) return {};  // no match
  std::vector<foreign_round> found;
  try {
    found = read_foreign_results(results_file);
  } catch (const user_error& unreadable) {
    return {.failure = std::string{"the benchmark left no usable results: "} + unreadable.what()};
  }
  for (foreign_round& part : found) round.details.environment.merge(part.environment);
  foreign_attempt attempt;
  for (const suite_case& entry : cases) {
    if (auto result = reported_result(round, entry, cases.size() == 1, found)) {
      attempt.results.push_back(std::move(*result));
    } else if (is_nvbench(round)) {  // its listing holds nothing but cases
      return {.failure = "the benchmark listed " + entry.name + ", but did not report it"};
    }
  }
  return attempt;
}

foreign_attempt try_together(const program_round& round, const std::vector<suite_case>& cases) {
  const temporary_folder scratch;
  const auto results_file = scratch.path() / "results.json";
  process_request request = selecting_command(round, cases, results_file);
  // Google Benchmark's file grows with each case. NVBench writes its own at the very end.
  const std::chrono::duration<double> patience{
      round.timeout_seconds * static_cast<double>(is_nvbench(round) ? cases.size() : 1)};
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
  round.on_start(cases.front().name);
  const process_result ended = run_process(request);
  if (ended.ending == process_ending::timed_out) {
    return {.failure = fmt::format("timed out after {:g} s; --timeout allows longer",
                                   round.timeout_seconds)};
  }
  if (!ended.succeeded()) return {.failure = "the benchmark " + describe_ending(ended)};
  return read_attempt(round, cases, results_file);
}

bool has_failed(const case_result& result) { return result.status == case_status::failed; }

// Returns whether the case failed.
bool run_alone(const program_round& round, const suite_case& entry) {
  foreign_attempt attempt = try_together(round, {entry});
  if (!attempt.failure.empty()) {
    const bool gpu_timed =
        is_nvbench(round) || has_name_part(entry.selector.front(), "manual_time");
    attempt.results = {
        {.name = entry.name,
         .kind = gpu_timed ? case_kind::gpu : case_kind::host,
         .status = case_status::failed,
         .message = attempt.failure,
         .method = is_nvbench(round) ? methods::nvbench : methods::google_benchmark}};
  }
  for (const case_result& result : attempt.results) round.on_result(result);
  return std::any_of(attempt.results.begin(), attempt.results.end(), has_failed);
}

void run_group(const program_round& round, const std::vector<suite_case>& group) {
  foreign_attempt together = try_together(round, group);
  if (!together.failure.empty() ||
      std::any_of(together.results.begin(), together.results.end(), has_failed)) {
    // These tools do not say which case crashed, and one that reports an error may have spoilt the
    // CUDA context for the rest. So each gets a process of its own.
    bool found_culprit = false;
    for (const suite_case& entry : group) found_culprit |= run_alone(round, entry);
    if (found_culprit) return;
    // An error that does not come back was an error all the same.
    std::erase_if(together.results, [](const case_result& any) { return !has_failed(any); });
    const std::string note =
        fmt::format("the cases of {} ran one by one, since together they failed: {}",
                    round.program.program.path.filename().string(), together.failure);
    std::vector<std::string>& notes = round.details.notes;
    if (!together.failure.empty() && std::count(notes.begin(), notes.end(), note) == 0) {
      notes.push_back(note);
    }
  }
  for (case_result& result : together.results) round.on_result(std::move(result));
}

}  // namespace

void run_foreign_round(const program_round& round, const std::vector<suite_case>& cases) {
  for (std::size_t first = 0; first < cases.size(); first += most_cases_a_process) {
    const std::size_t last = std::min(cases.size(), first + most_cases_a_process);
    if (last == first + 1) {
      run_alone(round, cases[first]);
    } else {
      run_group(round, {cases.data() + first, cases.data() + last});
    }
  }
}

}  // namespace perfcheck
