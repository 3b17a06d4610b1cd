#pragma once

#include <sys/types.h>

#include <atomic>
#include <set>
#include <string>
#include <vector>

// Ends the processes that perfcheck started and that would outlive it, and so load the machine
// during the next run. `kill -9` gives it no chance to, so a guard process, which stays for a
// moment longer, does so in its place.
namespace perfcheck {

// While one lives, a process group is ended if this process dies.
class guarded_group {
 public:
  guarded_group();
  ~guarded_group();
  guarded_group(const guarded_group&) = delete;
  guarded_group& operator=(const guarded_group&) = delete;

  // In the child that leads the group, before it starts anything.
  void join() const;

 private:
  std::atomic<pid_t>* slot_;
};

// A process may leave its group, as `timeout` and daemons do. One that has this variable, with
// `own_guard_mark` as its value, is killed all the same.
constexpr const char* guard_mark_variable = "PERFCHECK_STARTED_BY";
const std::string& own_guard_mark();

// Kills the processes that have this mark, and waits a while for them to go.
void kill_marked_processes(const std::string& mark, const char* variable = guard_mark_variable);

// For a process that is forked to stay, which must hold no pipe, lock or device open.
void close_all_but(const std::set<int>& kept);

// While one lives, a descendant that loses its parent becomes this process's child. At its end it
// kills every child that has come since its start, and then theirs.
class daemon_reaper {
 public:
  daemon_reaper();
  ~daemon_reaper();
  daemon_reaper(const daemon_reaper&) = delete;
  daemon_reaper& operator=(const daemon_reaper&) = delete;

 private:
  std::set<pid_t> spared_;  // a shell hands its own children on with `exec`
};

// The processes that this one can see. Any of them may have ended by the time it is asked.
std::vector<pid_t> process_ids();

}  // namespace perfcheck
