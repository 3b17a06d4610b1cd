#include "harness/runner/waiting_room.hpp"

#include <sched.h>
#include <sys/file.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "harness/runner/host_memory.hpp"
#include "harness/turn.hpp"
#include "support/file_lock.hpp"
#include "support/files.hpp"
#include "support/interrupt.hpp"
#include "support/orphan_guard.hpp"

namespace perfcheck {
namespace {

constexpr int most_seats_in_a_room = 7;  // a traced run's rounds and footprints
constexpr std::size_t most_seats = 16;   // of all programs together
// The process that has its turn may need nearly all of a job's memory.
constexpr double share_of_memory = 0.125;
// One that takes so much longer than the first is held up by it, as by a lock.
constexpr int longest_start_by_first = 3;
constexpr std::chrono::seconds longest_start_besides{5};
constexpr std::chrono::minutes longest_start{1};

std::size_t taken_seats = 0;

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace

process_result run_with_settings(process_request request,
                                 const std::map<std::string, std::string>& settings) {
  for (const auto& [name, value] : settings) request.environment[name] = value;
  return run_process(request);
}

struct waiting_room::seat {
  explicit seat(process_request request) {
    request.environment[turn::folder_variable] = folder.path();
    process = start_early(request);
    ++taken_seats;
  }
  ~seat() {
    // At once: a handler of signals could not run while its process waits.
    if (!has_had_turn) kill(-process->group(), SIGKILL);
    process.reset();
    kill_marked_processes(folder.path(), turn::folder_variable);
    --taken_seats;
  }
  seat(const seat&) = delete;
  seat& operator=(const seat&) = delete;

  bool is_waiting() const { return exists(folder.path() / turn::waiting_file); }

  process_result take_turn(const process_request& request,
                           const std::map<std::string, std::string>& settings) {
    for (const auto& [name, value] : settings)
      write_all(lock.get(), name + '\0' + value + '\0', "a program's settings");
    has_had_turn = true;
    flock(lock.get(), LOCK_UN);
    kill(-process->group(), SIGCONT);
    return process->finish(request);
  }

  temporary_folder folder;
  descriptor lock = locked_file(folder.path() / turn::settings_file, "");
  std::unique_ptr<early_process> process;
  bool has_had_turn = false;
};

waiting_room::waiting_room() : capacity_(std::min(usable_cores(), most_seats_in_a_room)) {}

waiting_room::~waiting_room() = default;

void waiting_room::clear() { seats_.clear(); }

void waiting_room::close() {
  clear();
  capacity_ = 0;
}

bool waiting_room::wants_retry(bool has_failed) {
  has_worked_ |= had_turn_ && !has_failed;
  if (!has_failed || !had_company_ || has_worked_) return false;
  close();
  return true;
}

void waiting_room::fill(const process_request& request) {
  memory_bytes_ = share_of_memory * free_memory_bytes();
  while (capacity_ > 1 && seats_.size() < capacity_ && taken_seats < most_seats)
    seats_.push_back(std::make_unique<seat>(request));
}

void waiting_room::spare_memory() {
  if (seats_.empty()) return;
  const std::map<pid_t, double> by_group = resident_bytes_by_group();
  double bytes = 0;
  const auto first_too_many = std::ranges::find_if(seats_, [&](const auto& each) {
    const auto own = by_group.find(each->process->group());
    bytes += own == by_group.end() ? 0 : own->second;
    return bytes > memory_bytes_;
  });
  if (first_too_many == seats_.end()) return;
  seats_.erase(first_too_many, seats_.end());
  capacity_ = seats_.size();
}

// A program that ends or stalls before its turn gets no company.
void waiting_room::settle(const process_request& request) {
  using clock = std::chrono::steady_clock;
  const auto start = clock::now();
  auto deadline = start + request.timeout.value_or(longest_start);
  const auto is_waiting = [](const auto& each) { return each->is_waiting(); };
  const auto is_running = [](const auto& each) { return each->process->is_running(); };
  while (std::ranges::all_of(seats_, is_running) && clock::now() < deadline) {
    if (std::ranges::all_of(seats_, is_waiting)) {
      // Only one thread of each waits by itself.
      for (const auto& each : seats_) kill(-each->process->group(), SIGSTOP);
      return;
    }
    throw_if_interrupted();
    if (std::ranges::any_of(seats_, is_waiting)) {
      deadline = std::min(deadline, start + longest_start_besides +
                                        longest_start_by_first * (clock::now() - start));
    }
    spare_memory();
    std::this_thread::sleep_for(std::chrono::milliseconds{20});
  }
  close();
}

// Meanwhile the others may be starting.
process_result waiting_room::run_at_once(process_request request,
                                         const std::map<std::string, std::string>& settings) {
  request.keep_running = [this, asked = request.keep_running] {
    for (const auto& each : seats_) each->process->is_running();
    if (!std::ranges::all_of(seats_, &seat::is_waiting)) spare_memory();
    return !asked || asked();
  };
  process_result ended = run_with_settings(request, settings);
  settle(request);
  return ended;
}

process_result waiting_room::run(process_request request,
                                 const std::map<std::string, std::string>& settings) {
  const interrupt_scope interrupts;
  const bool is_timed = request.watch == nullptr;
  // The others are not watched, so nothing would stop them at a write that is forbidden.
  if (seats_.empty() && (is_timed || !request.watch->forbids_writing)) fill(request);
  if (is_timed) settle(request);
  had_company_ = !seats_.empty();
  had_turn_ = is_timed && had_company_;
  if (!had_turn_) return run_at_once(std::move(request), settings);
  const std::unique_ptr<seat> next = std::move(seats_.front());
  seats_.pop_front();
  return next->take_turn(request, settings);
}

}  // namespace perfcheck
