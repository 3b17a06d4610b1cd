#include "harness/runner/adapters/listing_probe.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "baselines/record/case_plan.hpp"
#include "harness/runner/benchmark_process.hpp"
#include "support/environment.hpp"
#include "support/error.hpp"

namespace perfcheck {
namespace {

constexpr std::chrono::minutes listing_timeout{2};
constexpr std::size_t listing_limit_mib = 16;
constexpr std::ptrdiff_t listing_limit_lines = 200'000;

}  // namespace

flagged_program::flagged_program(benchmark_program whole, std::size_t trailing_arguments)
    : program(std::move(whole)) {
  std::vector<std::string>& words = program.arguments;
  trailing.assign(words.end() - static_cast<std::ptrdiff_t>(trailing_arguments), words.end());
  words.resize(words.size() - trailing_arguments);
}

process_request flagged_program::command(const device& target,
                                         const std::vector<std::string>& flags) const {
  process_request request = benchmark_command(program, target);
  for (const auto* words : {&flags, &trailing})
    request.arguments.insert(request.arguments.end(), words->begin(), words->end());
  return request;
}

flagged_program flagged_program::without(const std::vector<std::string>& names) const {
  flagged_program rest = *this;
  for (auto* words : {&rest.program.arguments, &rest.trailing}) {
    std::erase_if(*words, [&](const std::string& word) {
      return std::ranges::count(names, word.substr(0, word.find('='))) > 0;
    });
  }
  return rest;
}

bool flagged_program::has(const std::string& name) const {
  const flagged_program rest = without({name});
  return rest.program.arguments != program.arguments || rest.trailing != trailing;
}

std::optional<flagged_program> without_google_benchmark_filter(const flagged_program& flagged) {
  constexpr const char* variable = "BENCHMARK_FILTER";
  constexpr const char* flag = "--benchmark_filter";
  if (!flagged.has(flag) && !environment_variable(variable)) return std::nullopt;
  flagged_program whole = flagged.without({flag});
  whole.program.environment[variable] = ".";
  return whole;
}

process_result run_listing(process_request request) {
  request.output = process_output::capture;
  request.timeout = listing_timeout;
  request.output_limit_bytes = listing_limit_mib << 20;
  process_result listed = run_process(request);
  if (listed.ending == process_ending::flooded ||
      std::ranges::count(listed.out, '\n') > listing_limit_lines) {
    throw user_error(
        fmt::format("the list of cases that {} prints passes the limit of {} MiB or {} lines; is "
                    "it a benchmark?",
                    request.arguments.front(), listing_limit_mib, listing_limit_lines));
  }
  return listed;
}

const process_result& listing_probe::ask(const std::string& flag, file_watch* watch) {
  if (answers_.contains(flag)) return answers_.at(flag);
  for (const std::string& argument : flagged.program.arguments) {
    if (argument == "--help" || argument.starts_with("--benchmark_list_tests")) {
      throw user_error(fmt::format("with the argument {}, a benchmark measures nothing", argument));
    }
  }
  if (answers_.empty()) first_flag_ = flag;
  // A program that hangs is not asked again.
  if (!answers_.empty() && first_answer().ending == process_ending::timed_out)
    return first_answer();
  process_request request = flagged.command(target, {flag});
  request.environment[records_variable] = records_file();
  request.watch = watch;
  const process_result& answer = answers_[flag] = run_listing(std::move(request));
  if (!answer.succeeded()) require_room_in(scratch_.path());
  return answer;
}

}  // namespace perfcheck
