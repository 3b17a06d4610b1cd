#pragma once

#include <ctime>
#include <filesystem>
#include <functional>
#include <map>
#include <set>

#include "support/descriptor.hpp"

namespace perfcheck {

using path_set = std::set<std::filesystem::path>;

// Of a name with its folder resolved, and of the file that would change.
using write_rule = std::function<bool(const std::filesystem::path&, const std::filesystem::path&)>;

// A run of a compiler or a linker, with all that it starts. Files of the system are left out.
struct build_step {
  path_set read;
  path_set written;
};
constexpr int outside_steps = 0;  // the number that stands for all other processes

// What some processes did with files. Paths are absolute, with their links resolved.
struct file_uses {
  bool is_known = false;           // they were watched throughout
  path_set read;                   // or executed. Python's bytecode stands for its source
  path_set written;                // or removed
  path_set sought;                 // asked about, whether there or not; as spelt
  bool called_server = false;      // one on this machine that outlasts them
  std::filesystem::path trespass;  // the forbidden write at which one was killed

  std::map<int, build_step> steps;  // by number, if they were asked for

  bool wrote(const std::filesystem::path& file) const;
  path_set inputs() const;  // what they read and did not write
};

// Gathers the uses of the processes that it is given to, and of all their descendants. Watching
// slows each use of a path by some microseconds, so only a first pair is timed under it.
class file_watch {
 public:
  bool sees_lookups = false;  // `stat` and its kin too
  bool sees_steps = false;
  write_rule forbids_writing;

  const file_uses& uses() const { return uses_; }

 private:
  friend class watched_process;
  file_uses uses_;
  bool has_watched_ = false;
};

// One process under a `file_watch`. A seccomp filter stops the calls that name files, for a watcher
// that is attached with ptrace. The watcher is no relative of the process, and stays for as long as
// any daemon that it leaves, which could open nothing without one.
class watched_process {
 public:
  explicit watched_process(file_watch& watch);

  // In the child, before `exec`. Where ptrace or seccomp is forbidden, it goes on unwatched.
  void attach() const;
  // In the parent, after its end.
  void collect();
  // Whether it used ptrace or a set-uid program, neither of which works under a watcher.
  bool was_hindered() const { return was_hindered_; }

 private:
  file_watch& watch_;
  descriptor log_;
  std::timespec start_{};
  bool was_hindered_ = false;
};

}  // namespace perfcheck
