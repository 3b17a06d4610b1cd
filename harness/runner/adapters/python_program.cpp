#include "harness/runner/adapters/python_program.hpp"

#include <fmt/format.h>

#include <chrono>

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
  constexpr const char* variable = "PYTHONPATH";
  const std::string others = environment.contains(variable)
                                 ? environment.at(variable)
                                 : environment_variable(variable).value_or("");
  environment[variable] = startup.string() + (others.empty() ? "" : ":" + others);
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
  follower(const program_round& round, const std::filesystem::path& file, const std::string& name)
      : round_(round), feed_(file, name), prefix_(name + "/") {}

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

python_pass python_program::run(const program_round& round, const std::vector<case_plan>* plan,
                                const std::filesystem::path& trace_folder) {
  python_pass pass;
  if (!is_directory(program_.directory))
    return {.failure = "its folder, " + program_.directory.string() + ", does not exist"};
  const double patience = program_.timeout_seconds.value_or(round.timeout_seconds);
  const bool is_traced = !trace_folder.empty();
  while (true) {
    const temporary_folder scratch;
    process_request request =
        command_writing_to(program_, round.target, folder_.path() / "output", patience);
    request.timeout.reset();
    request.watch = round.watch;
    load_package(request.environment);
    // Without the tracer it would wait only at its first case, with the card's memory in its hands.
    if (!is_on_host_ && !load_idle_tracer(request)) room_.close();

    auto told = settings(is_traced);
    told[records_variable] = scratch.path() / "records";
    if (plan != nullptr) {
      std::string lines;
      for (const case_plan& each : *plan)
        lines += pass.results.contains(each.benchmark_name) ? "" : plan_line(each);
      write_file(told[plan_variable] = scratch.path() / "plan", lines);
    }
    if (is_traced) {
      require_tracer(request);
      told.merge(tracer_settings(trace_for_footprints, trace_folder));
    }

    follower news{round, told[records_variable], shown_name(program_)};
    request.keep_running = [&, has_begun = false]() mutable {
      if (!std::exchange(has_begun, true)) news.restart_clock();
      news.catch_up();
      if (!news.phases.empty()) round.on_tick();
      return news.quiet_seconds() < patience;
    };
    const process_result ended = room_.run(std::move(request), told);
    news.catch_up();
    pass.seconds = ended.seconds;
    pass.results.merge(news.results);
    if (ended.succeeded() && news.phases.empty()) break;

    require_room_in(scratch.path());
    const auto ending = [&](const std::string& when) {
      return ended.ending == process_ending::timed_out
                 ? timeout_message(patience, when)
                 : fmt::format("{}, the program {}", when, describe_ending(ended));
    };
    // What goes wrong under the tracer fails no case.
    if (is_traced) return {.failure = ending("under the tracer")};
    const std::size_t known = avoided_.size();
    for (const auto& [name, phase] : news.phases)
      avoided_.emplace(name, ending("in the " + phase + " phase"));
    if (avoided_.size() > known || room_.close_if_to_blame()) continue;
    pass.failure = ending("outside its cases");
    if (ended.err.empty() && !ended.out.empty())
      pass.failure += "; its last lines: " + last_lines_of(ended);
    break;
  }
  for (const auto& [name, why] : avoided_)
    pass.results[name] = failed_python_case(name, round.target, why);
  return pass;
}

}  // namespace perfcheck
