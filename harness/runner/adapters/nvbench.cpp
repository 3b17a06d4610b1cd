#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "baselines/formats/nvbench.hpp"
#include "baselines/formats/nvbench_listing.hpp"
#include "baselines/formats/parsed_json.hpp"
#include "baselines/model/series.hpp"
#include "baselines/record/summaries.hpp"
#include "harness/runner/adapters/batched_adapter.hpp"
#include "harness/runner/adapters/program_kinds.hpp"

namespace perfcheck {
namespace {

// Measured: for 5 ms after a set-up that frees 2 GB, a kernel that memory bounds reads 17% more.
// And from 20 ms on, a GEMM lowers the clock for the states that follow.
constexpr const char* warm_up_seconds = "0.006";
constexpr const char* short_timeout = "0.005";
// The interquartile mean then leaves out the slow start.
constexpr const char* timeout_without_warm_up = "0.015";

// With the parameters of a criterion that the program brings, as far as their names give them away.
bool sets_stopping_rule(const std::string& word) {
  return std::ranges::any_of(
      std::array{"--timeout", "--stopping-criterion", "--min-", "--max-", "--target-", "--cold-",
                 "--batch-target-time", "--throttle-", "--profile", "--run-once"},
      [&](const char* start) { return word.starts_with(start); });
}

// None if the user has said how long to measure.
std::vector<std::string> flags_for_short_rounds(listing_probe& probe) {
  const flagged_program& flagged = probe.flagged;
  if (std::ranges::any_of(flagged.program.arguments, sets_stopping_rule) ||
      std::ranges::any_of(flagged.trailing, sets_stopping_rule))
    return {};
  const std::string& help = probe.ask("--help").out;
  const auto knows = [&](const char* flag) { return help.find(flag) != std::string::npos; };
  if (!knows("--timeout")) return {};  // a help of the program's own tells nothing of the release
  std::vector<std::string> flags{"--timeout", timeout_without_warm_up};
  if (knows("--cold-max-warmup-walltime")) {
    flags = {"--timeout",
             short_timeout,
             "--cold-warmup-runs",
             "1000000",
             "--cold-max-warmup-walltime",
             warm_up_seconds};
  }
  // Else it drops each sample under 75% of the top clock, which may be all that a GEMM has.
  if (knows("--throttle-threshold")) flags.insert(flags.end(), {"--throttle-threshold", "0"});
  if (knows("--no-batch")) {
    flags.emplace_back("--no-batch");
    return flags;
  }
  // A batch overruns the timeout to last for `--min-time`, which only this criterion takes.
  if (knows("--stopping-criterion")) flags.insert(flags.end(), {"--stopping-criterion", "stdrel"});
  flags.insert(flags.end(), {"--min-time", short_timeout});
  return flags;
}

// Measured: after two calls of 9 ms at 77% of the rated clock, the next state read up to 14% more.
// Calls of 1 ms left no mark.
bool slows_later_states(const case_result& result, const foreign_round& part) {
  constexpr double long_call_ns = 3e6;
  constexpr double share_of_rated_clock = 0.92;
  const auto& counters = result.rounds.front().counters;
  const auto clock = counters.find(clock_metric.text());
  return level_ns(result) > long_call_ns && clock != counters.end() &&
         clock->second < share_of_rated_clock * part.rated_clock_mhz;
}

class nvbench_adapter : public batched_adapter {
 public:
  nvbench_adapter(flagged_program flagged, std::vector<std::string> short_flags)
      : batched_adapter(std::move(flagged)), short_flags_(std::move(short_flags)) {}

 private:
  // A short round has no batch.
  bool is_short(const program_round& round) const {
    return !short_flags_.empty() &&
           !round.short_rounds->gated_counters.contains(nvbench_batch_counter);
  }

  process_request command_for(const program_round& round, const std::vector<suite_case>& cases,
                              tool_task task, const std::string& results_file) const override {
    // Before any `-b`, a flag holds for all states. Every release has the two that follow.
    std::vector<std::string> flags;
    if (is_short(round)) flags = short_flags_;
    if (task == tool_task::touch) flags.insert(flags.end(), {"--timeout", "0.001"});
    if (task == tool_task::call_once) flags.emplace_back("--profile");
    flags.insert(flags.end(), {"--jsonbin", results_file});
    std::set<std::vector<std::string>> given;  // states along an open axis share their selector
    for (const suite_case& entry : cases) {
      if (given.insert(entry.selector).second)
        flags.insert(flags.end(), entry.selector.begin(), entry.selector.end());
    }
    return flagged_.command(round.target, flags);
  }

  // Namesakes are told apart by their order, which only a process of its own cannot upset.
  std::string kind_of_process(const program_round& /*round*/,
                              const suite_case& entry) const override {
    return other_name_of(entry, true) == own_name_of(entry) ? "" : entry.name;
  }

  // The next start is all the rest that the card can be given.
  bool ends_its_process(const program_round& round, const suite_case& entry) const override {
    return round.short_rounds->heavy_cases.contains(entry.name);
  }

  bool proves_heavy(const program_round& round, const suite_case& /*entry*/,
                    const case_result& result, const foreign_round& part) const override {
    return is_short(round) && slows_later_states(result, part);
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
    std::string name = own_name_of(entry);
    const std::size_t mark = name.find_last_not_of("0123456789");
    if (mark != name.npos && name[mark] == '#') name.erase(mark);
    return ran_alone ? name : "";
  }

  // States are selected by index, so one whose name has changed runs all the same.
  std::optional<std::string> why_unreported(const program_round& /*round*/,
                                            const suite_case& /*entry*/,
                                            const std::vector<foreign_round>& found,
                                            const process_result& /*ended*/) const override {
    return fmt::format("it reported {}; {}", found.front().cases.front().name, lasting_name_advice);
  }

  case_result empty_result(const program_round& round, const suite_case& entry) const override {
    return {.name = entry.name,
            .kind = case_kind::gpu,
            .method = is_short(round) ? methods::short_nvbench : methods::nvbench};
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
