#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/file_watch.hpp"

namespace perfcheck {

enum class process_output {
  capture,       // all of stdout and stderr
  capture_tail,  // the last 64 KiB of each, for programs that may print without end
  show,          // both go to our stderr
};

struct process_request {
  std::vector<std::string> arguments;  // no shell; the first is looked up on PATH
  std::filesystem::path directory;     // empty: ours
  std::map<std::string, std::string> environment;
  bool inherit_environment = true;
  std::string input;
  process_output output = process_output::capture;
  std::optional<int> shown_stdout;  // with `show`, a descriptor that takes stdout instead
  std::optional<std::chrono::milliseconds> timeout;
  std::chrono::milliseconds time_to_stop{1000};  // from SIGTERM to SIGKILL, when we are interrupted
  std::optional<std::size_t> output_limit_bytes;  // of stdout and stderr together
  // Also ends what left the process group, such as a daemon. Not for builds, whose compiler caches
  // are meant to stay.
  bool ends_daemons = false;
  // Asked about every 20 ms. Answering false ends the process as timed out.
  std::function<bool()> keep_running;
  // If it fails in a way that watching explains, it is run again unwatched.
  file_watch* watch = nullptr;
};

enum class process_ending { exited, signalled, timed_out, flooded };

struct process_result {
  process_ending ending = process_ending::exited;
  int code = 0;  // exit status or signal number
  std::string out;
  std::string err;
  double seconds = 0;  // from its start to its end

  bool succeeded() const { return ending == process_ending::exited && code == 0; }
  // "exited with status 3", "was killed by signal 11 (Segmentation fault)" or "timed out"
  std::string describe() const;
  // Its stderr on one line, as a message would show line breaks as escapes. How it ended comes
  // first, unless it exited by itself and said why.
  std::string complaint() const;
};

// Runs a program in a process group of its own, none of which outlives the call. Throws
// `user_error` if it cannot start, and `interrupted_error` after Ctrl-C.
process_result run_process(const process_request& request);

// The same in two steps, for a program that is started before it is needed. It cannot be watched.
class early_process {
 public:
  virtual ~early_process() = default;

  virtual pid_t group() const = 0;
  // Also takes what it has printed, so call it until the program is known to wait.
  virtual bool is_running() = 0;
  // The request's limits count from now, and so do the result's seconds.
  virtual process_result finish(const process_request& request) = 0;
};
std::unique_ptr<early_process> start_early(const process_request& request);

// The executable that `name` stands for on PATH.
std::optional<std::filesystem::path> find_on_path(const std::string& name);

}  // namespace perfcheck
