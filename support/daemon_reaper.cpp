#include "support/daemon_reaper.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>

#include "support/process_list.hpp"

namespace perfcheck {
namespace {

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

}  // namespace perfcheck
