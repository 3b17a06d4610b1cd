#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <fstream>

#include "baselines/formats/record_reader.hpp"
#include "baselines/record/case_name.hpp"
#include "harness/runner/adapters/program_kinds.hpp"
#include "harness/runner/benchmark_process.hpp"
#include "harness/runner/round_planning.hpp"
#include "support/files.hpp"
#include "support/interrupt.hpp"

namespace perfcheck {
namespace {

constexpr double seconds_to_exit = 10;

struct planned_case {
  std::string name;
  case_plan plan;
};

// Reads a benchmark's records as they are written, and takes finished cases off the pending list.
class record_follower {
 public:
  record_follower(const program_round& round, std::vector<planned_case>& pending,
                  std::filesystem::path file, std::string source)
      : round_(round), pending_(pending), file_(std::move(file)), source_(std::move(source)) {}

  void catch_up() {
    std::ifstream lines{file_};
    lines.seekg(offset_);
    // A line without its end is still being written.
    for (std::string line; std::getline(lines, line) && !lines.eof();) {
      offset_ += static_cast<std::streamoff>(line.size()) + 1;
      record parsed = parse_record(line, source_);
      std::visit([this](auto& content) { take(content); }, parsed);
    }
  }

  // Of the first pending case; empty if it has not begun.
  const std::string& phase() const { return phase_; }

  double seconds_in_case() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - case_start_).count();
  }

 private:
  void take(run_record& opening) {
    round_.details.environment.merge(opening.details.environment);
    round_.details.settings.merge(opening.details.settings);
  }

  void take(progress_record& progress) {
    if (phase_.empty() && !pending_.empty()) {
      case_start_ = std::chrono::steady_clock::now();
      round_.on_start(pending_.front().name);
    }
    phase_ = progress.phase;
  }

  void take(case_result& result) {
    if (pending_.empty()) return;
    result.name = pending_.front().name;
    pending_.erase(pending_.begin());
    phase_.clear();
    case_start_ = std::chrono::steady_clock::now();
    round_.on_result(std::move(result));
  }

  void take(card_report& report) { round_.on_card(report); }
  void take(auto&) {}

  const program_round& round_;
  std::vector<planned_case>& pending_;
  std::filesystem::path file_;
  std::string source_;
  std::streamoff offset_ = 0;
  std::string phase_;
  std::chrono::steady_clock::time_point case_start_ = std::chrono::steady_clock::now();
};

struct process_end {
  process_result process;
  std::string phase;
};

process_end run_until_trouble(const flagged_program& flagged, const program_round& round,
                              std::vector<planned_case>& pending) {
  const temporary_folder scratch;
  const auto plan_file = scratch.path() / "plan";
  const auto records_file = scratch.path() / "records.jsonl";
  std::string plan;
  for (const planned_case& entry : pending) plan += plan_line(entry.plan);
  write_file(plan_file, plan);

  record_follower follower{round, pending, records_file, flagged.program.path};
  process_request request = flagged.command(round.target, {});
  request.environment[plan_variable] = plan_file;
  request.environment[records_variable] = records_file;
  request.keep_running = [&] {
    follower.catch_up();
    if (!follower.phase().empty() && follower.phase() != "set-up") round.on_tick();
    const double patience = pending.empty() ? seconds_to_exit : round.timeout_seconds;
    return follower.seconds_in_case() < patience;
  };
  try {
    process_result ended = run_process(request);
    follower.catch_up();
    return {std::move(ended), follower.phase()};
  } catch (const interrupted_error&) {
    follower.catch_up();
    throw;
  }
}

case_result lost_case(const program_round& round, const planned_case& entry,
                      const process_end& end) {
  const std::string when =
      end.phase.empty() ? "before its first case" : "in the " + end.phase + " phase";
  const bool on_host = registration_of(entry.plan.benchmark_name) != registered_for::gpu;
  return {.name = entry.name,
          .kind = on_host ? case_kind::host : case_kind::device,
          .status = case_status::failed,
          .message = end.process.ending == process_ending::timed_out
                         ? timeout_message(round.timeout_seconds, when)
                         : fmt::format("{}, the benchmark {}", when, describe_ending(end.process)),
          .method = on_host ? methods::clock : methods::events};
}

class library_adapter : public program_adapter {
 public:
  explicit library_adapter(flagged_program flagged) : flagged_(std::move(flagged)) {}

  void run_round(const program_round& round, std::vector<suite_case> cases) const override {
    shuffle_cases(cases, round.seed, round.index);
    std::vector<planned_case> pending;
    pending.reserve(cases.size());
    for (const suite_case& entry : cases) {
      case_plan next = plan_next_round(entry, round.result_so_far(entry.name));
      next.paced = round.paced;
      next.reached_mhz = round.reached_mhz;
      pending.push_back({entry.name, std::move(next)});
    }
    while (!pending.empty()) run_process_of(round, pending);
  }

 private:
  void run_process_of(const program_round& round, std::vector<planned_case>& pending) const {
    const std::size_t before = pending.size();
    const process_end end = run_until_trouble(flagged_, round, pending);
    if (end.phase == capture_phase && pending.front().plan.capture) {
      // Many programs abort on any CUDA error, and capture forbids some calls that are fine.
      pending.front().plan.capture = false;
    } else if (end.phase == stream_0_phase && pending.front().plan.hold) {
      pending.front().plan.hold = false;
    } else if (!end.phase.empty()) {
      round.on_result(lost_case(round, pending.front(), end));
      pending.erase(pending.begin());
    } else if (pending.size() == before) {
      for (const planned_case& entry : pending) round.on_result(lost_case(round, entry, end));
      pending.clear();
    } else if (end.process.ending != process_ending::exited || end.process.code > 1) {
      // Its cases were measured and checked by then, so they stand. Status 1 says that one failed.
      round.add_note(fmt::format("after its last case, {} {}",
                                 flagged_.program.path.filename().string(),
                                 describe_ending(end.process)));
    }
  }

  flagged_program flagged_;
};

// Nothing for a program that does not link perfcheck.
std::optional<run_details> opening_record(listing_probe& probe) {
  if (!probe.ask(google_benchmark_list_flag).succeeded() || !exists(probe.records_file()))
    return std::nullopt;
  const std::string text = read_file(probe.records_file());
  return std::get<run_record>(
             parse_record(text.substr(0, text.find('\n')), probe.flagged.program.path))
      .details;
}

std::vector<suite_case> cases_for(const device& target, const run_details& opening) {
  const registered_for unwanted = target.is_host ? registered_for::gpu : registered_for::host;
  std::vector<suite_case> cases;
  for (const std::string& name : opening.planned_cases) {
    if (registration_of(name) != unwanted)
      cases.push_back({.name = registered_case_name(name), .selector = {name}});
  }
  return cases;
}

}  // namespace

std::optional<case_listing> open_perfcheck_library(listing_probe& probe) {
  const std::optional<run_details> opening = opening_record(probe);
  if (!opening) return std::nullopt;
  case_listing listing{.adapter = std::make_shared<library_adapter>(probe.flagged),
                       .traits = {.links_perfcheck = true,
                                  .can_pace = opening->settings.contains(pacing_setting),
                                  .start_seconds = probe.first_answer().seconds},
                       .cases = cases_for(probe.target, *opening)};
  if (const auto whole = without_google_benchmark_filter(probe.flagged)) {
    listing_probe again{*whole, probe.target, probe.timeout_seconds};
    listing.unfiltered_cases = cases_for(probe.target, opening_record(again).value_or(*opening));
  }
  return listing;
}

}  // namespace perfcheck
