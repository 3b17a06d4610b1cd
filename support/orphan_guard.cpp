#include "support/orphan_guard.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <new>
#include <thread>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"

namespace perfcheck {
namespace {

// Each holds a group's id, or one of these.
using group_slots = std::array<std::atomic<pid_t>, 256>;
constexpr pid_t free_slot = 0;
constexpr pid_t promised_slot = -1;

// Asks until the answer is no, or the time is up.
void wait_while(const auto& is_true, std::chrono::seconds longest) {
  const auto deadline = std::chrono::steady_clock::now() + longest;
  while (is_true() && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
}

// Returns whether any had a member.
bool signal_groups(const group_slots& groups, int signal) {
  return std::ranges::count_if(groups, [&](const std::atomic<pid_t>& group) {
           return group > 1 && kill(-group, signal) == 0;
         }) > 0;
}

[[noreturn]] void become_guard(pid_t parent, const group_slots& groups, const std::string& mark) {
  setsid();  // out of reach of what is sent to the parent's group
  prctl(PR_SET_NAME, "orphan-guard");
  close_all_but({});
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, nullptr);
  prctl(PR_SET_PDEATHSIG, SIGHUP);
  for (int signal = 0; getppid() == parent;) sigwait(&all, &signal);
  // Asked politely, git removes its lock files, and a build tool its half-written output.
  signal_groups(groups, SIGTERM);
  kill_marked_processes(mark);
  wait_while([&] { return signal_groups(groups, 0); }, std::chrono::seconds{1});
  signal_groups(groups, SIGKILL);
  _exit(0);
}

class guard_process {
 public:
  guard_process() {
    void* shared = mmap(nullptr, sizeof(group_slots), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) throw system_failure("cannot prepare to start a program");
    groups_ = new (shared) group_slots{};
    const std::string& mark = own_guard_mark();
    pid_ = fork();
    if (pid_ < 0) throw system_failure("cannot start a process");
    if (pid_ == 0) become_guard(parent_, *groups_, mark);
  }
  guard_process(const guard_process&) = delete;
  guard_process& operator=(const guard_process&) = delete;

  // It is reaped here, as a container may have no `init` to do so.
  ~guard_process() {
    if (getpid() == parent_ && kill(pid_, SIGKILL) == 0) waitpid(pid_, nullptr, 0);
  }

  std::atomic<pid_t>* take_slot() {
    for (std::atomic<pid_t>& slot : *groups_) {
      if (pid_t expected = free_slot; slot.compare_exchange_strong(expected, promised_slot))
        return &slot;
    }
    throw user_error("cannot start a program: too many are running");
  }

 private:
  pid_t parent_ = getpid();
  pid_t pid_ = 0;
  group_slots* groups_ = nullptr;
};

guard_process& the_guard() {
  static guard_process guard;
  return guard;
}

bool has_variable(pid_t process, const std::string& entry) {
  const std::string file = "/proc/" + std::to_string(process) + "/environ";
  try {
    return ('\0' + read_file(file)).find('\0' + entry + '\0') != std::string::npos;
  } catch (const user_error&) {
    return false;  // it has ended, or is another user's
  }
}

bool has_child(idtype_t kind, pid_t id) {
  siginfo_t ignored{};
  return waitid(kind, id, &ignored, WEXITED | WNOHANG | WNOWAIT) == 0;
}

std::set<pid_t> own_children() {
  std::set<pid_t> children;
  if (!has_child(P_ALL, 0)) return children;
  for (const pid_t id : process_ids()) {
    if (has_child(P_PID, id)) children.insert(id);
  }
  return children;
}

}  // namespace

guarded_group::guarded_group() : slot_(the_guard().take_slot()) {}
guarded_group::~guarded_group() { *slot_ = free_slot; }
void guarded_group::join() const { *slot_ = getpid(); }

void close_all_but(const std::set<int>& kept) {
  std::vector<int> open_files;
  std::error_code no_proc;
  for (const auto& entry : std::filesystem::directory_iterator{"/proc/self/fd", no_proc})
    open_files.push_back(std::stoi(entry.path().filename()));
  for (const int file : open_files) {
    if (!kept.contains(file)) close(file);
  }
}

const std::string& own_guard_mark() {
  static const std::string mark = random_id();
  return mark;
}

void kill_marked_processes(const std::string& mark, const char* variable) {
  const std::string entry = std::string{variable} + "=" + mark;
  // Again and again, as one may have started another meanwhile.
  const auto kill_any = [&] {
    bool found = false;
    for (const pid_t id : process_ids()) {
      if (has_variable(id, entry)) found |= kill(id, SIGKILL) == 0;
    }
    return found;
  };
  wait_while(kill_any, std::chrono::seconds{10});
}

daemon_reaper::daemon_reaper() : spared_(own_children()) { prctl(PR_SET_CHILD_SUBREAPER, 1); }

daemon_reaper::~daemon_reaper() {
  for (bool found = true; found;) {
    found = false;
    for (const pid_t child : own_children()) {
      if (spared_.contains(child) || kill(child, SIGKILL) != 0) continue;
      waitpid(child, nullptr, 0);
      found = true;
    }
  }
  prctl(PR_SET_CHILD_SUBREAPER, 0);
}

std::vector<pid_t> process_ids() {
  std::vector<pid_t> ids;
  std::error_code failure;
  for (std::filesystem::directory_iterator each{"/proc", failure}, end; each != end;
       each.increment(failure)) {
    const auto id = static_cast<pid_t>(std::strtol(each->path().filename().c_str(), nullptr, 10));
    if (id > 0) ids.push_back(id);
  }
  return ids;
}

}  // namespace perfcheck
