#include "harness/runner/adapters/program_adapter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/runner/adapters/program_kinds.hpp"
#include "harness/runner/benchmark_process.hpp"
#include "support/error.hpp"

namespace perfcheck {

void program_round::add_note(const std::string& note) const {
  if (std::ranges::count(details.notes, note) == 0) details.notes.push_back(note);
}

case_listing list_cases(const benchmark_program& program, const device& target,
                        double timeout_seconds) {
  if (!exists(program.path)) {
    throw user_error(fmt::format("the benchmark {} does not exist", program.path.string()));
  }
  // Some programs take their last argument, or all from some point on, for themselves.
  const std::size_t count = program.arguments.size();
  std::optional<process_result> first_refusal;
  for (const std::size_t trailing :
       std::set<std::size_t>{0, std::min<std::size_t>(1, count), count}) {
    listing_probe probe{{program, trailing}, target, timeout_seconds};
    for (const auto open : program_kinds) {
      if (std::optional<case_listing> listing = open(probe)) return std::move(*listing);
    }
    if (!first_refusal) first_refusal = probe.first_answer();
    if (first_refusal->ending == process_ending::timed_out) break;
  }
  throw user_error(fmt::format(
      "cannot list the cases of {} as a perfcheck, Google Benchmark or NVBench program: it {}. Any "
      "other program takes --read, or a [[command]] in perfcheck.toml",
      program.path.string(), describe_ending(*first_refusal)));
}

}  // namespace perfcheck
