#pragma once

#include <sys/types.h>

#include "support/file_watch.hpp"

// The two processes of a `watched_process`, which see its system calls.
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
  listen = 's',
  hindrance = 'h',
  blindness = 'b',
};

// Has a new watcher attach to the calling process, and then stop its calls.
void start_file_watcher(const file_watch& watch, int log);

}  // namespace perfcheck
