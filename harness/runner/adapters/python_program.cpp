#include "harness/runner/adapters/python_program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "harness/case_messages.hpp"
#include "harness/runner/adapters/command_adapter.hpp"
#include "harness/runner/adapters/record_feed.hpp"
#include "harness/runner/benchmark_process.hpp"
#include "harness/runner/own_files.hpp"
#include "harness/runner/traced_process.hpp"
#include "support/environment.hpp"
#include "support/error.hpp"

namespace perfcheck {
namespace {

// Its `sitecustomize` loads the package, so the program's environment need not have it.
void load_package(std::map<std::string, std::string>& environment) {
  const std::filesystem::path startup = python_package_folder() / "startup";
  if (!exists(startup))
    throw user_error(fmt::format("read = \"python\" needs {}, which is missing", startup.string()));
  prepend_to_search_path(environment, "PYTHONPATH", startup);
}

// A wrong result stands, as it may come only now and then.
bool may_be_companys_doing(const std::pair<const std::string, case_result>& entry) {
  return entry.second.status == case_status::failed && entry.second.message != failed_check;
}

}  // namespace

case_result failed_python_case(const std::string& name, const device& target, std::string why) {
  return {.name = name,
          .kind = target.is_host ? case_kind::host : case_kind::device,
          .status = case_status::failed,
          .message = std::move(why),
          .method = (target.is_host ? methods::clock : methods::events).from_python()};
}

// Of one start of the program, which may be several interpreters one after another.
class python_program::follower {
 public:
  follower(const program_round& round, const std::string& name)
      : round_(round), feed_(records_file(), name), prefix_(name + "/") {}

  const std::filesystem::path& folder() const { return scratch_.path(); }
  std::filesystem::path records_file() const { return folder() / "records"; }

  void catch_up() {
    feed_.catch_up([this](auto& content) {
      last_news_ = std::chrono::steady_clock::now();
      take(content);
    });
  }

  double quiet_seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - last_news_).count();
  }
  void restart_clock() { last_news_ = std::chrono::steady_clock::now(); }

  std::map<std::string, case_result> results;
  std::map<std::string, std::string> phases;  // of the tests and cases that have not ended

 private:
  void take(run_record& opening) {
    round_.details.environment.merge(opening.details.environment);
    round_.details.settings.merge(opening.details.settings);
  }

  void take(progress_record& progress) {
    if (progress.phase == over_phase) {
      phases.erase(progress.case_name);
    } else if (!progress.case_name.empty()) {  // else an autotuner is at work
      phases[progress.case_name] = progress.phase;
      if (progress.phase == "measure") round_.on_start(prefix_ + progress.case_name);
    }
  }

  void take(case_result& result) {
    const std::string name = result.name;
    // A program that cannot be watched is run again, into the same file.
    if (results.contains(name) && round_.watch == nullptr)
      result = failed_python_case(name, round_.target, "two cases have this name; rename one");
    results[name] = std::move(result);
  }

  void take(card_report& report) { round_.on_card(report); }
  void take(auto&) {}

  temporary_folder scratch_;
  const program_round& round_;
  record_feed feed_;
  std::string prefix_;
  std::chrono::steady_clock::time_point last_news_ = std::chrono::steady_clock::now();
};

python_program::python_program(benchmark_program program, const device& target)
    : program_(std::move(program)), is_on_host_(target.is_host) {}

std::map<std::string, std::string> python_program::settings(bool reuses_tuning) const {
  std::string names;
  for (const auto& [name, why] : avoided_) names += name + "\n";
  write_file(folder_.path() / "avoided", names);
  return {{python_settings::avoided, folder_.path() / "avoided"},
          {python_settings::on_host, is_on_host_ ? "1" : ""},
          {python_settings::tuning, folder_.path() / "tuning"},
          {python_settings::reuses_tuning, reuses_tuning ? "1" : ""}};
}

void python_program::prepare(process_request& request) const {
  load_package(request.environment);
  for (const auto& [name, value] : settings(true)) request.environment[name] = value;
}

process_result python_program::start(const program_round& round, const std::vector<case_plan>* plan,
                                     const std::filesystem::path& trace_folder, follower& news) {
  process_request request =
      command_writing_to(program_, round.target, folder_.path() / "output", 0);
  request.timeout.reset();  // each case has its own
  request.watch = round.watch;
  load_package(request.environment);
  // Without the tracer it would wait only at its first case, with the card's memory in its hands.
  if (!is_on_host_ && !load_idle_tracer(request)) room_.close();

  auto told = settings(!trace_folder.empty());
  told[records_variable] = news.records_file();
  if (plan != nullptr) {
    std::string lines;
    for (const case_plan& each : *plan) lines += plan_line(each);
    write_file(told[plan_variable] = news.folder() / "plan", lines);
  }
  if (!trace_folder.empty()) {
    require_tracer(request);
    told.merge(tracer_settings(trace_for_footprints, trace_folder));
  }
  request.keep_running = [&, has_begun = false]() mutable {
    if (!std::exchange(has_begun, true)) news.restart_clock();
    news.catch_up();
    if (!news.phases.empty()) round.on_tick();
    return news.quiet_seconds() < program_.timeout_seconds.value_or(round.timeout_seconds);
  };
  process_result ended = room_.run(std::move(request), told);
  news.catch_up();
  return ended;
}

python_pass python_program::run(const program_round& round, const std::vector<case_plan>* plan,
                                const std::filesystem::path& trace_folder) {
  if (!is_directory(program_.directory))
    return {.failure = "its folder, " + program_.directory.string() + ", does not exist"};
  python_pass pass;
  std::vector<case_plan> left = plan != nullptr ? *plan : std::vector<case_plan>{};
  for (bool is_retry = false;;) {
    follower news{round, shown_name(program_)};
    const process_result ended =
        start(round, plan != nullptr ? &left : nullptr, trace_folder, news);
    const bool has_ended_well = ended.succeeded() && news.phases.empty();
    if (!has_ended_well) require_room_in(news.folder());
    // What goes wrong under the tracer fails no case, and says nothing of the company.
    if (!trace_folder.empty() && !has_ended_well)
      return {.failure = ending_of(ended, "under the tracer", round)};
    const bool has_failed =
        !has_ended_well || std::ranges::any_of(news.results, may_be_companys_doing);
    if (trace_folder.empty() && room_.wants_retry(has_failed)) {
      is_retry = true;
      continue;
    }
    if (std::exchange(is_retry, false) && !has_failed) {
      round.add_note(shown_name(program_) +
                     " failed while its processes started together, and passed alone");
    }
    pass.seconds = ended.seconds;
    pass.results.merge(news.results);
    if (has_ended_well) break;

    const std::size_t known = avoided_.size();
    for (const auto& [name, phase] : news.phases)
      avoided_.emplace(name, ending_of(ended, "in the " + phase + " phase", round));
    if (avoided_.size() == known) {
      pass.failure = ending_of(ended, "outside its cases", round);
      break;
    }
    std::erase_if(left,
                  [&](const auto& each) { return pass.results.contains(each.benchmark_name); });
  }
  for (const auto& [name, why] : avoided_)
    pass.results[name] = failed_python_case(name, round.target, why);
  return pass;
}

std::string python_program::ending_of(const process_result& ended, const std::string& when,
                                      const program_round& round) const {
  if (ended.ending == process_ending::timed_out)
    return timeout_message(program_.timeout_seconds.value_or(round.timeout_seconds), when);
  const std::string lines = last_lines_of(ended);
  return fmt::format("{}, the program {}{}", when, ended.describe(),
                     lines.empty() ? "" : "; its last lines: " + lines);
}

}  // namespace perfcheck
