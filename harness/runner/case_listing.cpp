#include "harness/runner/case_listing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "baselines/formats/google_benchmark.hpp"
#include "baselines/formats/nvbench_listing.hpp"
#include "baselines/formats/record_reader.hpp"
#include "baselines/record/case_plan.hpp"
#include "harness/runner/benchmark_process.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

constexpr std::chrono::minutes listing_timeout{2};
constexpr std::size_t listing_limit_mib = 16;
constexpr std::ptrdiff_t listing_limit_lines = 200'000;

case_listing own_cases(const std::filesystem::path& records, const benchmark_program& program,
                       const device& target) {
  const std::string text = read_file(records);
  const record opening = parse_record(text.substr(0, text.find('\n')), program.path);
  const registered_for unwanted = target.is_host ? registered_for::gpu : registered_for::host;
  const run_details& details = std::get<run_record>(opening).details;
  case_listing listing{.kind = program_kind::perfcheck,
                       .can_pace = details.settings.contains(pacing_setting)};
  for (const std::string& name : details.planned_cases) {
    if (registration_of(name) == unwanted) continue;
    listing.cases.push_back({.name = registered_case_name(name), .selector = {name}});
  }
  return listing;
}

case_listing google_benchmark_cases(const std::string& printed) {
  case_listing listing{.kind = program_kind::google_benchmark};
  const std::vector<std::string> lines = split(printed, '\n');
  const std::vector<std::string> names = google_benchmark_case_names(lines);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    listing.cases.push_back({.name = names[i], .selector = {lines[i]}});
  }
  return listing;
}

case_listing nvbench_cases(const std::string& printed, const benchmark_program& program) {
  case_listing listing{.kind = program_kind::nvbench};
  for (const listed_state& state :
       parse_nvbench_listing(printed, program.path, split_nvbench_arguments(program.arguments))) {
    listing.cases.push_back({.name = state.case_name, .selector = state.arguments});
  }
  return listing;
}

process_result ask_for_listing(const benchmark_program& program, const device& target,
                               const std::string& flag, const std::filesystem::path& records) {
  process_request request = benchmark_command(program, target, {flag});
  request.environment[records_variable] = records;
  request.output = process_output::capture;
  request.timeout = listing_timeout;
  request.output_limit_bytes = listing_limit_mib << 20;
  process_result listed = run_process(request);
  if (listed.ending == process_ending::flooded ||
      std::ranges::count(listed.out, '\n') > listing_limit_lines) {
    throw user_error(
        fmt::format("the list of cases that {} prints passes the limit of {} MiB or {} lines; is "
                    "it a benchmark?",
                    program.path.string(), listing_limit_mib, listing_limit_lines));
  }
  return listed;
}

}  // namespace

case_listing list_cases(const benchmark_program& program, const device& target) {
  if (!exists(program.path)) {
    throw user_error(fmt::format("the benchmark {} does not exist", program.path.string()));
  }
  for (const std::string& argument : program.arguments) {
    if (argument == "--help" || argument.starts_with("--benchmark_list_tests")) {
      throw user_error(fmt::format("with the argument {}, a benchmark measures nothing", argument));
    }
  }
  const temporary_folder scratch;
  const auto records = scratch.path() / "cases.jsonl";
  const process_result listed =
      ask_for_listing(program, target, "--benchmark_list_tests=true", records);
  if (listed.succeeded()) {
    return exists(records) ? own_cases(records, program, target)
                           : google_benchmark_cases(listed.out);
  }
  if (listed.ending == process_ending::exited) {  // NVBench refuses that flag
    const process_result again = ask_for_listing(program, target, "--jsonlist-benches", records);
    if (again.succeeded()) return nvbench_cases(again.out, program);
  }
  throw user_error(fmt::format(
      "cannot list the cases of {} as a perfcheck, Google Benchmark or NVBench program: it {}",
      program.path.string(), describe_ending(listed)));
}

}  // namespace perfcheck
