// Gives the same bytes to every reader. Each must refuse them with a `user_error`, or give runs
// that survive being written and read again.

#include <cstdint>
#include <cstdlib>

#include "baselines/formats/foreign_runs.hpp"
#include "baselines/formats/google_benchmark.hpp"
#include "baselines/formats/nvbench_listing.hpp"
#include "baselines/formats/printed_results.hpp"
#include "baselines/record/record_writer.hpp"
#include "baselines/record/summaries.hpp"
#include "support/error.hpp"
#include "tests/baselines/formats/runs_in_records.hpp"

namespace perfcheck {
namespace {

std::vector<run_record> read_as_foreign(std::string_view text) {
  std::vector<run_record> runs =
      runs_of_files({{"input", parse_foreign_results(text, "absent/input")}}, {}, 0).runs;
  for (const run_record& run : runs) {
    for (const case_result& result : run.cases) {
      if (result.status == case_status::ok && !(level_ns(result) > 0)) std::abort();
    }
  }
  return runs;
}

std::vector<run_record> read_as_listing(std::string_view text) {
  parse_nvbench_listing(text, "input");
  return {};
}

std::vector<run_record> read_as_output(std::string_view text) {
  for (const reading_kind kind : {reading_kind::text, reading_kind::csv, reading_kind::json}) {
    const command_reading reading{
        .name = "p",
        .kind = kind,
        .pattern = R"((?P<case>\w*)\W+(?P<value>[\d.,]+) ?(?P<unit>\S*))",
        .unit = "ns",
        .case_fields = {"name"},
        .value_fields = {kind == reading_kind::text ? "value" : "real_time"},
        .rows = "/benchmarks"};
    const command_outcome outcome = read_printed_results(text, reading);
    if (outcome.cases.empty() == outcome.failure.empty()) std::abort();
    for (const case_result& result : outcome.cases) {
      if (result.status == case_status::ok && !(level_ns(result) > 0)) std::abort();
    }
  }
  google_benchmark_listing(text);
  return {};
}

void try_every_reader(std::string_view text) {
  for (const auto reader : {runs_in_records, read_as_foreign, read_as_listing, read_as_output}) {
    std::vector<run_record> runs;
    try {
      runs = reader(text);
    } catch (const user_error&) {
      continue;
    }
    for (const run_record& run : runs) {
      if (runs_in_records(run_lines(run)) != std::vector{run}) std::abort();
    }
  }
}

}  // namespace
}  // namespace perfcheck

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  perfcheck::try_every_reader({reinterpret_cast<const char*>(data), size});
  return 0;
}
