#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "baselines/formats/nvbench.hpp"
#include "baselines/formats/nvbench_arguments.hpp"
#include "baselines/formats/nvbench_listing.hpp"
#include "baselines/formats/parsed_json.hpp"
#include "harness/runner/adapters/batched_adapter.hpp"
#include "harness/runner/adapters/program_kinds.hpp"

namespace perfcheck {
namespace {

// Measured: from 0.02 s on, a GEMM lowers the clock for itself and for the states that follow.
constexpr const char* short_round_seconds = "0.005";

constexpr std::array flags_of_stopping_rule{"--timeout",
                                            "--min-samples",
                                            "--stopping-criterion",
                                            "--min-time",
                                            "--max-noise",
                                            "--max-angle",
                                            "--min-r2",
                                            "--target-samples",
                                            "--batch-target-time",
                                            "--throttle-threshold",
                                            "--throttle-recovery-delay",
                                            "--profile",
                                            "--run-once"};

// None if the user has said how long to measure.
std::vector<std::string> flags_for_short_rounds(listing_probe& probe) {
  const flagged_program& flagged = probe.flagged;
  if (flagged.program.needs_batch_time ||
      std::ranges::any_of(flags_of_stopping_rule, [&](auto flag) { return flagged.has(flag); }))
    return {};
  const std::string& help = probe.ask("--help").out;
  const auto knows = [&](const char* flag) { return help.find(flag) != std::string::npos; };
  std::vector<std::string> flags{"--timeout", short_round_seconds};
  // Else it drops each sample under 75% of the top clock, which may be all that a GEMM has.
  if (knows("--throttle-threshold")) flags.insert(flags.end(), {"--throttle-threshold", "0"});
  if (knows("--no-batch")) {
    flags.emplace_back("--no-batch");
    return flags;
  }
  // A batch overruns the timeout to last for `--min-time`, which only this criterion takes.
  if (knows("--stopping-criterion")) flags.insert(flags.end(), {"--stopping-criterion", "stdrel"});
  flags.insert(flags.end(), {"--min-time", short_round_seconds});
  return flags;
}

class nvbench_adapter : public batched_adapter {
 public:
  nvbench_adapter(flagged_program flagged, std::vector<std::string> short_flags)
      : batched_adapter(std::move(flagged)), short_flags_(std::move(short_flags)) {}

 private:
  process_request command_for(const std::vector<suite_case>& cases, const device& target,
                              tool_task task, const std::string& results_file) const override {
    // Before any `-b`, a flag holds for all states. Every release has the two that follow.
    std::vector<std::string> flags = short_flags_;
    if (task == tool_task::touch) flags.insert(flags.end(), {"--timeout", "0.001"});
    if (task == tool_task::call_once) flags.emplace_back("--profile");
    flags.insert(flags.end(), {"--jsonbin", results_file});
    std::set<std::vector<std::string>> given;  // states along an open axis share their selector
    for (const suite_case& entry : cases) {
      if (given.insert(entry.selector).second)
        flags.insert(flags.end(), entry.selector.begin(), entry.selector.end());
    }
    return flagged_.command(target, flags);
  }

  bool writes_as_it_goes() const override { return false; }

  std::vector<foreign_round> read_results(const std::filesystem::path& results_file,
                                          const process_result& /*ended*/) const override {
    return read_foreign_results(results_file);
  }

  std::vector<std::string> marked_names(const std::filesystem::path& results_file) const override {
    const std::string text = read_file(results_file, foreign_file_limit_bytes);
    const parsed_json document{text, results_file};
    std::vector<std::string> names;
    for (const foreign_round& part : read_nvbench(document.root(), results_file)) {
      for (const case_result& each : part.cases) {
        if (each.status == case_status::ok && each.kind == case_kind::gpu)
          names.push_back(each.name);
      }
    }
    return names;
  }

  // The suffix that sets a case apart from its namesake is dropped when it runs without that one.
  std::string other_name_of(const suite_case& entry, bool ran_alone) const override {
    const std::string name = own_name_of(entry);
    return ran_alone ? name.substr(0, name.rfind('#')) : "";
  }

  // States are selected by index, so one whose name has changed runs all the same.
  std::optional<std::string> why_unreported(const program_round& /*round*/,
                                            const suite_case& /*entry*/,
                                            const std::vector<foreign_round>& found,
                                            const process_result& /*ended*/) const override {
    return fmt::format("it reported {}; {}", found.front().cases.front().name, lasting_name_advice);
  }

  case_result empty_result(const suite_case& entry) const override {
    return {.name = entry.name,
            .kind = case_kind::gpu,
            .method = short_flags_.empty() ? methods::nvbench : methods::short_nvbench};
  }

  std::vector<std::string> short_flags_;
};

}  // namespace

std::optional<case_listing> open_nvbench(listing_probe& probe) {
  const process_result& listed = probe.ask("--jsonlist-benches");
  if (!listed.succeeded()) return std::nullopt;
  flagged_program flagged = probe.flagged;
  const nvbench_arguments chosen = split_nvbench_arguments(flagged.program.arguments);
  const auto cases_with = [&](const nvbench_arguments& arguments) {
    std::vector<suite_case> cases;
    for (listed_state& state : parse_nvbench_listing(listed.out, flagged.program.path, arguments))
      cases.push_back({.name = std::move(state.case_name), .selector = std::move(state.arguments)});
    return cases;
  };
  // The user's `-b`, and what follows it, are part of the selectors.
  flagged.program.arguments = chosen.global;
  return case_listing{
      .adapter = std::make_shared<nvbench_adapter>(flagged, flags_for_short_rounds(probe)),
      .traits = {.marks_calls = true, .start_seconds = listed.seconds},
      .cases = cases_with(chosen),
      .unfiltered_cases = cases_with({})};
}

}  // namespace perfcheck
