#include "harness/timing/core/session.hpp"

#include <sys/time.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <iostream>

#include "baselines/record/dates.hpp"
#include "baselines/record/quoting.hpp"
#include "baselines/record/record_writer.hpp"
#include "harness/timing/core/running_case.hpp"
#include "harness/turn.hpp"

namespace perfcheck {
namespace {

using detail::benchmark_driver;
using detail::reported_row;

gpu_half& registered_gpu_half() {
  static gpu_half half;
  return half;
}

// Not if `main` has started what would go on meanwhile: a timer, a process or a thread. A watchdog
// is one of those, and a CUDA context has threads.
bool can_wait() {
  itimerval timer{};
  getitimer(ITIMER_REAL, &timer);
  siginfo_t child{};
  std::error_code unknown;
  const std::filesystem::directory_iterator threads{"/proc/self/task", unknown};
  return !timerisset(&timer.it_value) &&
         waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) != 0 &&
         std::distance(begin(threads), end(threads)) == 1;
}

std::string opening_line(const benchmark_driver& driver, std::vector<std::string> planned,
                         bool takes_turns = false) {
  run_details details = details_of_library();
  if (takes_turns) details.settings[turns_setting] = "on";
  details.planned_cases = std::move(planned);
  details.environment["compiler"] = driver.compiler();
  return run_line({.id = "process", .date = current_time()}, details);
}

// The runner knows a name from a record, where a byte that is not UTF-8 is an escape.
std::string registered_spelling(benchmark_driver& driver, const std::string& name) {
  if (name.find("\\x") == std::string::npos) return name;
  const std::vector<std::string> names = driver.list();
  const auto found = std::ranges::find(names, name, valid_utf8);
  return found == names.end() ? name : *found;
}

// `reached_mhz` carries the clock that the card can reach from case to case.
case_result run_planned_case(benchmark_driver& driver, case_plan plan, record_file& records,
                             double& reached_mhz) {
  plan.reached_mhz = std::max(plan.reached_mhz, reached_mhz);
  const running_case running{plan,
                             [&](const std::string& name, const std::string& phase) {
                               records.write(progress_line(name, phase));
                             },
                             [&](const card_report& report) {
                               reached_mhz = std::max(reached_mhz, report.settled_clock_mhz);
                               records.write(card_line(report));
                             }};
  std::vector<reported_row> rows;
  try {
    driver.run_quietly(
        exact_filter(registered_spelling(driver, plan.benchmark_name)),
        [&](const auto& reported) { rows.insert(rows.end(), reported.begin(), reported.end()); });
  } catch (const std::exception& failure) {
    rows = {{.failed = true, .message = failure.what()}};
  }
  if (rows.empty())
    rows = {{.failed = true,
             .message =
                 "the program listed it, but another process has no case of this name; a name "
                 "must be one line, and hold nothing that differs in each process, such as an "
                 "address"}};
  return running.result(rows);
}

int run_plan(benchmark_driver& driver, const std::vector<case_plan>& plan, record_file& records) {
  std::vector<std::string> names;
  names.reserve(plan.size());
  for (const case_plan& entry : plan) names.push_back(registered_case_name(entry.benchmark_name));
  records.write(opening_line(driver, names));

  std::size_t done = 0;
  bool failed = false;
  double reached_mhz = 0;
  // A failure may have poisoned the CUDA context or the heap, so the rest get a new process.
  while (done < plan.size() && !failed) {
    const case_result result = run_planned_case(driver, plan[done++], records, reached_mhz);
    records.write(case_line(result));
    failed = result.status == case_status::failed;
  }
  records.write(end_line(done));
  return failed ? 1 : 0;
}

// As a plain Google Benchmark program. Each report announces the start of the next case.
int run_alone(benchmark_driver& driver) {
  const std::vector<std::string> names = driver.list();
  auto position = names.begin();
  std::optional<running_case> running;
  double reached_mhz = 0;
  const auto on_card = [&](const card_report& report) {
    reached_mhz = std::max(reached_mhz, report.settled_clock_mhz);
    if (report.has_visitor()) std::cerr << "warning: another process used the card\n";
  };
  const auto start_case = [&] {
    running.reset();
    if (position == names.end()) return;
    running.emplace(case_plan{.benchmark_name = *position, .reached_mhz = reached_mhz}, nullptr,
                    on_card);
  };
  bool failed = false;
  start_case();
  driver.run_as_asked([&](const std::vector<reported_row>& rows) {
    if (!running || rows.empty() || rows.front().name != *position) return;
    failed = failed || running->result(rows).status == case_status::failed;
    ++position;
    start_case();
  });
  return failed ? 1 : 0;
}

}  // namespace

record_file::record_file(const std::string& path, std::ios::openmode mode)
    : path_(path), stream_(path, mode) {}

void record_file::write(const std::string& lines) {
  if (!(stream_ << lines << std::flush)) throw std::runtime_error("cannot write " + path_);
}

run_details details_of_library() {
  run_details details;
  details.environment["perfcheck_library"] = PERFCHECK_VERSION;
  if (const std::string& runtime = linked_gpu_half().runtime; !runtime.empty()) {
    details.environment["cuda_runtime"] = runtime;
    details.settings[pacing_setting] = "on";
  }
  details.settings["precision"] = std::to_string(sampling_rule{}.precision);
  details.settings["budget_seconds"] = std::to_string(sampling_rule{}.budget_seconds);
  return details;
}

std::vector<case_plan> read_plan(const std::string& path) {
  std::ifstream lines{path};
  if (!lines) throw std::runtime_error("cannot read " + path);
  std::vector<case_plan> plan;
  for (std::string line; std::getline(lines, line);) plan.push_back(parse_plan_line(line));
  return plan;
}

bool register_gpu_half(gpu_half half) {
  registered_gpu_half() = std::move(half);
  return true;
}

const gpu_half& linked_gpu_half() { return registered_gpu_half(); }

int detail::run_session(benchmark_driver& driver) {
  try {
    if (std::getenv(turn::folder_variable) != nullptr) linked_gpu_half().start_driver();
    const char* records_path = turn::setting(records_variable);
    if (records_path == nullptr) return run_alone(driver);
    record_file records{records_path};
    if (const char* plan = turn::setting(plan_variable)) {
      return run_plan(driver, read_plan(plan), records);
    }
    records.write(opening_line(driver, driver.list(), can_wait()) + end_line(0));
    return 0;
  } catch (const std::exception& failure) {
    std::cerr << "error: " << failure.what() << '\n';
    return 1;
  }
}

}  // namespace perfcheck
