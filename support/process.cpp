#include "support/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <cstring>
#include <thread>

#include "support/descriptor.hpp"
#include "support/environment.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/interrupt.hpp"
#include "support/orphan_guard.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

using namespace std::chrono_literals;
using steady = std::chrono::steady_clock;

constexpr std::size_t tail_bytes = std::size_t{64} * 1024;

struct pipe_ends {
  descriptor read;
  descriptor write;
};

pipe_ends make_pipe() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) throw system_failure("cannot create a pipe");
  return {descriptor{ends[0]}, descriptor{ends[1]}};
}

descriptor input_file(const std::string& input) {
  descriptor file{memfd_create("input", MFD_CLOEXEC)};
  if (!file) throw system_failure("cannot prepare a program's input");
  write_all(file.get(), input, "a program's input");
  lseek(file.get(), 0, SEEK_SET);
  return file;
}

std::vector<std::string> environment_entries(const process_request& request) {
  std::map<std::string, std::string> given = request.environment;
  if (request.ends_daemons) given[guard_mark_variable] = own_guard_mark();
  std::vector<std::string> entries;
  entries.reserve(given.size());
  for (const auto& [name, value] : given) entries.push_back(name + "=" + value);
  for (char** entry = environ; request.inherit_environment && *entry != nullptr; ++entry) {
    if (!given.contains({*entry, std::strcspn(*entry, "=")})) {
      entries.emplace_back(*entry);
    }
  }
  return entries;
}

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

// A started process and its group.
class child_process {
 public:
  child_process(const process_request& request, int out, int err, const guarded_group& group,
                const watched_process* watched)
      : time_to_stop_(request.time_to_stop) {
    auto arguments = request.arguments;
    auto environment = environment_entries(request);
    const auto argv = null_terminated(arguments);
    const auto envp = null_terminated(environment);
    const descriptor input = input_file(request.input);
    pipe_ends failure = make_pipe();
    const pid_t parent = getpid();

    pid_ = fork();
    if (pid_ < 0) throw system_failure("cannot start " + arguments.front());
    if (pid_ == 0) {
      setpgid(0, 0);
      group.join();
      prctl(PR_SET_PDEATHSIG, SIGKILL);  // should the guard be killed too
      if (getppid() == parent && dup2(input.get(), 0) >= 0 && dup2(out, 1) >= 0 &&
          dup2(err, 2) >= 0 &&
          (request.directory.empty() || chdir(request.directory.c_str()) == 0)) {
        if (watched != nullptr) watched->attach();
        execvpe(argv[0], argv.data(), envp.data());
      }
      const int cause = errno;
      _exit(write(failure.write.get(), &cause, sizeof cause) < 0 ? 126 : 127);
    }
    failure.write = descriptor{};
    if (int cause = 0; read(failure.read.get(), &cause, sizeof cause) > 0) {
      reap();
      errno = cause;
      throw system_failure("cannot start " + arguments.front());
    }
  }
  child_process(const child_process&) = delete;
  child_process& operator=(const child_process&) = delete;

  ~child_process() {
    if (pid_ == 0) return;
    // Build tools delete their half-written outputs when asked politely.
    kill(-pid_, SIGTERM);
    const auto deadline = steady::now() + time_to_stop_;
    while (steady::now() < deadline && !has_ended()) std::this_thread::sleep_for(2ms);
    reap();
  }

  // Leaves the process unreaped, so that its group's id cannot pass to a stranger.
  bool has_ended() const {
    siginfo_t info{};
    return waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
  }

  // Becomes readable when it ends. Kernels before 5.3 give none.
  descriptor end_signal() const {
    return descriptor{static_cast<int>(syscall(SYS_pidfd_open, pid_, 0))};
  }

  pid_t id() const { return pid_; }

  int reap() {
    kill(-pid_, SIGKILL);
    int status = 0;
    waitpid(std::exchange(pid_, 0), &status, 0);
    return status;
  }

 private:
  pid_t pid_ = 0;
  std::chrono::milliseconds time_to_stop_;
};

// Moves what `source` has ready into `text`, and closes it at its end. True if there was any.
bool drain(descriptor& source, std::string& text, process_output mode) {
  pollfd ready{source.get(), POLLIN, 0};
  if (!source || poll(&ready, 1, 0) <= 0) return false;
  char buffer[65536];
  const ssize_t count = read(source.get(), buffer, sizeof buffer);
  if (count <= 0) {
    source = descriptor{};
    return false;
  }
  text.append(buffer, count);
  if (mode == process_output::capture_tail && text.size() > tail_bytes) {
    text.erase(0, text.size() - tail_bytes);
  }
  return true;
}

// A child with what it has printed.
class followed_process {
 public:
  followed_process(const process_request& request, const guarded_group& group,
                   const watched_process* watched)
      : mode_(request.output),
        child_(request,
               is_shown() ? request.shown_stdout.value_or(STDERR_FILENO) : out_.write.get(),
               is_shown() ? STDERR_FILENO : err_.write.get(), group, watched) {
    out_.write = descriptor{};
    err_.write = descriptor{};
  }

  const child_process& child() const { return child_; }

  bool drain_both() {
    const bool any_out = drain(out_.read, result_.out, mode_);
    return drain(err_.read, result_.err, mode_) || any_out;
  }

  process_result finish(const process_request& request, steady::time_point start,
                        std::optional<daemon_reaper>& daemons) {
    const auto has_flooded = [&] {
      return result_.out.size() + result_.err.size() >
             request.output_limit_bytes.value_or(SIZE_MAX);
    };
    const descriptor end_signal = child_.end_signal();
    while (!child_.has_ended()) {
      throw_if_interrupted();
      if ((request.timeout && steady::now() - start > *request.timeout) ||
          (request.keep_running && !request.keep_running())) {
        result_.ending = process_ending::timed_out;
        break;
      }
      if (has_flooded()) break;
      pollfd pipes[]{{out_.read.get(), POLLIN, 0},
                     {err_.read.get(), POLLIN, 0},
                     {end_signal.get(), POLLIN, 0}};
      // Closed pipes mean that the end is near, unless they were never in use.
      poll(pipes, 3, is_shown() || out_.read || err_.read ? 20 : 1);
      drain_both();
    }
    result_.seconds = std::chrono::duration<double>(steady::now() - start).count();
    const int status = child_.reap();
    daemons.reset();
    while (drain_both() && !has_flooded()) {
    }
    if (has_flooded()) {
      result_.ending = process_ending::flooded;
    } else if (result_.ending != process_ending::timed_out) {
      result_.ending = WIFSIGNALED(status) ? process_ending::signalled : process_ending::exited;
      result_.code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    }
    return std::move(result_);
  }

 private:
  bool is_shown() const { return mode_ == process_output::show; }

  process_output mode_;
  pipe_ends out_ = make_pipe();
  pipe_ends err_ = make_pipe();
  child_process child_;
  process_result result_;
};

process_result run_to_its_end(const process_request& request, const watched_process* watched) {
  const interrupt_scope interrupts;
  throw_if_interrupted();
  const guarded_group group;  // before the reaper, which spares the guard only if it is there
  std::optional<daemon_reaper> daemons;
  if (request.ends_daemons) daemons.emplace();
  const auto start = steady::now();
  return followed_process{request, group, watched}.finish(request, start, daemons);
}

class early_child : public early_process {
 public:
  explicit early_child(const process_request& request) : followed_(request, group_, nullptr) {}

  pid_t group() const override { return followed_.child().id(); }

  bool is_running() override {
    followed_.drain_both();
    return !followed_.child().has_ended();
  }

  process_result finish(const process_request& request) override {
    const interrupt_scope interrupts;
    std::optional<daemon_reaper> daemons;
    if (request.ends_daemons) daemons.emplace();
    return followed_.finish(request, steady::now(), daemons);
  }

 private:
  guarded_group group_;
  followed_process followed_;
};

}  // namespace

std::unique_ptr<early_process> start_early(const process_request& request) {
  return std::make_unique<early_child>(request);
}

std::string process_result::describe() const {
  if (ending == process_ending::timed_out) return "timed out";
  if (ending == process_ending::flooded) return "printed too much";
  if (ending == process_ending::exited) return fmt::format("exited with status {}", code);
  return fmt::format("was killed by signal {} ({})", code, strsignal(code));
}

std::string process_result::complaint() const {
  std::string joined;
  for (const std::string& line : split(replaced(err, "\r", "\n"), '\n')) {
    if (trim(line).empty()) continue;
    if (!joined.empty()) joined += joined.ends_with(':') || joined.ends_with('.') ? " " : "; ";
    joined += replaced(std::string{trim(line)}, "\t", " ");
  }
  if (joined.empty()) return "it " + describe();
  return ending == process_ending::exited ? joined : "it " + describe() + ": " + joined;
}

process_result run_process(const process_request& request) {
  if (request.watch == nullptr) return run_to_its_end(request, nullptr);
  watched_process watched{*request.watch};
  process_result result = run_to_its_end(request, &watched);
  watched.collect();
  if (result.succeeded() || !watched.was_hindered() || !request.watch->uses().trespass.empty())
    return result;
  watched_process{*request.watch}.collect();  // of a process that it never saw
  return run_to_its_end(request, nullptr);
}

std::optional<std::filesystem::path> find_on_path(const std::string& name) {
  for (const std::string& folder : split(environment_variable("PATH").value_or(""), ':')) {
    const auto candidate = std::filesystem::path(folder) / name;
    if (access(candidate.c_str(), X_OK) == 0 && is_regular_file(candidate)) return candidate;
  }
  return std::nullopt;
}

}  // namespace perfcheck
