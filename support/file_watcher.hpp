#pragma once

#include <sys/types.h>

#include "support/file_watch.hpp"

// The process that sees the system calls of a `watched_process`.
namespace perfcheck {

// The watcher's log has entries of one of these, a path and a zero byte.
enum class watch_event : char {
  attached = 'a',
  read = 'r',
  write = 'w',
  update = 'u',  // opened for both, which may change nothing
  lookup = 'l',
  trespass = 't',
  connect = 'c',
  hindrance = 'h',
  blindness = 'b',
  // Before the path come a build step's number and a space.
  read_in_step = 'R',
  write_in_step = 'W',
};

// Has a new watcher attach to the calling process, and then stop its calls.
void start_file_watcher(const file_watch& watch, int log);

}  // namespace perfcheck
