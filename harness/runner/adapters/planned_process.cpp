#include "harness/runner/adapters/planned_process.hpp"

#include <fmt/format.h>

#include <chrono>
#include <utility>

#include "harness/runner/adapters/record_feed.hpp"
#include "harness/runner/benchmark_process.hpp"
#include "support/files.hpp"
#include "support/interrupt.hpp"

namespace perfcheck {
namespace {

constexpr double seconds_to_exit = 10;

// Takes finished cases off the pending list.
class record_follower {
 public:
  record_follower(const program_round& round, std::vector<planned_case>& pending,
                  std::filesystem::path file, std::string source)
      : round_(round), pending_(pending), feed_(std::move(file), std::move(source)) {}

  void catch_up() {
    feed_.catch_up([this](auto& content) { take(content); });
  }

  // Of the first pending case; empty if it has not begun.
  const std::string& phase() const { return phase_; }

  double seconds_in_case() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - case_start_).count();
  }
  void restart_clock() { case_start_ = std::chrono::steady_clock::now(); }

 private:
  void take(run_record& opening) {
    round_.details.environment.merge(opening.details.environment);
    round_.details.settings.merge(opening.details.settings);
  }

  void take(progress_record& progress) {
    if (phase_.empty() && !pending_.empty()) {
      restart_clock();
      round_.on_start(pending_.front().name);
    }
    phase_ = progress.phase;
  }

  void take(case_result& result) {
    if (pending_.empty()) return;
    result.name = pending_.front().name;
    pending_.erase(pending_.begin());
    phase_.clear();
    restart_clock();
    round_.on_result(std::move(result));
  }

  void take(card_report& report) { round_.on_card(report); }
  void take(auto&) {}

  const program_round& round_;
  std::vector<planned_case>& pending_;
  record_feed feed_;
  std::string phase_;
  std::chrono::steady_clock::time_point case_start_ = std::chrono::steady_clock::now();
};

}  // namespace

process_end run_until_trouble(process_request request, const program_round& round,
                              std::vector<planned_case>& pending, waiting_room* room) {
  const temporary_folder scratch;
  const auto plan_file = scratch.path() / "plan";
  const auto records_file = scratch.path() / "records.jsonl";
  std::string plan;
  for (const planned_case& entry : pending) plan += plan_line(entry.plan);
  write_file(plan_file, plan);

  record_follower follower{round, pending, records_file, request.arguments.front()};
  request.watch = round.watch;
  const std::map<std::string, std::string> settings{{plan_variable, plan_file},
                                                    {records_variable, records_file}};
  request.keep_running = [&, has_begun = false]() mutable {
    if (!std::exchange(has_begun, true)) follower.restart_clock();
    follower.catch_up();
    if (!follower.phase().empty() && follower.phase() != "set-up") round.on_tick();
    const double patience = pending.empty() ? seconds_to_exit : round.timeout_seconds;
    return follower.seconds_in_case() < patience;
  };
  try {
    process_result ended = room != nullptr ? room->run(std::move(request), settings)
                                           : run_with_settings(std::move(request), settings);
    follower.catch_up();
    if (!pending.empty()) require_room_in(scratch.path());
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

}  // namespace perfcheck
