#pragma once

#include <sys/types.h>

#include <set>

namespace perfcheck {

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

}  // namespace perfcheck
