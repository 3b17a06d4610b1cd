#include "support/file_watcher.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <re2/re2.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>

#include <algorithm>
#include <climits>
#include <csignal>
#include <cstring>
#include <fstream>
#include <map>
#include <unordered_set>
#include <vector>

#include "support/orphan_guard.hpp"

namespace perfcheck {
namespace {

#if defined(__x86_64__)
constexpr std::uint32_t native_architecture = AUDIT_ARCH_X86_64;
#else
constexpr std::uint32_t native_architecture = AUDIT_ARCH_AARCH64;
#endif

enum class call_kind {
  open,      // its flags follow the path
  open_how,  // they are behind the pointer that follows it
  execute,
  overwrite,
  replace,  // the name, and not what a link of that name leads to
  pass_on,  // what a rename or a link gives another name
  make_folder,
  look_up,
  connect,
  trace,
};

struct watched_call {
  long number;
  call_kind kind;
  int path = 0;              // the argument's position
  bool is_relative = false;  // to the folder in the argument before it
};

// A call with two paths has two entries.
constexpr watched_call watched_calls[]{
    {SYS_openat, call_kind::open, 1, true},
    {SYS_openat2, call_kind::open_how, 1, true},
    {SYS_execve, call_kind::execute},
    {SYS_execveat, call_kind::execute, 1, true},
    {SYS_truncate, call_kind::overwrite},
    {SYS_unlinkat, call_kind::replace, 1, true},
    {SYS_renameat, call_kind::replace, 1, true},
    {SYS_renameat, call_kind::replace, 3, true},
    {SYS_renameat2, call_kind::replace, 1, true},
    {SYS_renameat2, call_kind::replace, 3, true},
    {SYS_linkat, call_kind::replace, 3, true},
    {SYS_renameat, call_kind::pass_on, 1, true},
    {SYS_renameat2, call_kind::pass_on, 1, true},
    {SYS_linkat, call_kind::pass_on, 1, true},
    {SYS_symlinkat, call_kind::replace, 2, true},
    {SYS_mkdirat, call_kind::make_folder, 1, true},
    {SYS_newfstatat, call_kind::look_up, 1, true},
    {SYS_statx, call_kind::look_up, 1, true},
    {SYS_faccessat, call_kind::look_up, 1, true},
    {SYS_faccessat2, call_kind::look_up, 1, true},
    {SYS_connect, call_kind::connect},
    {SYS_ptrace, call_kind::trace},
#ifdef SYS_open
    {SYS_open, call_kind::open},
    {SYS_creat, call_kind::overwrite},
    {SYS_unlink, call_kind::replace},
    {SYS_rename, call_kind::replace},
    {SYS_rename, call_kind::replace, 1},
    {SYS_link, call_kind::replace, 1},
    {SYS_rename, call_kind::pass_on},
    {SYS_link, call_kind::pass_on},
    {SYS_symlink, call_kind::replace, 1},
    {SYS_mkdir, call_kind::make_folder},
    {SYS_stat, call_kind::look_up},
    {SYS_lstat, call_kind::look_up},
    {SYS_access, call_kind::look_up},
#endif
};

bool stop_watched_calls(bool lookups_too) {
  std::vector<sock_filter> code{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, arch)),
                                BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, native_architecture, 1, 0),
                                BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
                                BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  for (const watched_call& call : watched_calls) {
    if (call.kind == call_kind::look_up && !lookups_too) continue;
    const auto number = static_cast<std::uint32_t>(call.number);
    code.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1));
    code.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE));
  }
  code.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  const sock_fprog filter{static_cast<unsigned short>(code.size()), code.data()};
  const auto install = [&] {
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter) ==
           0;
  };
  return install() || (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && install());
}

void log_event(int log, watch_event event, const std::string& path = "") {
  const std::string entry = static_cast<char>(event) + path;
  if (write(log, entry.c_str(), entry.size() + 1) < 0) _exit(1);
}

// Up to `size` bytes of another process's memory, or up to the first zero byte of a text.
std::string memory_of(pid_t process, std::uint64_t address, std::size_t size, bool is_text) {
  std::string bytes;
  // Whole, aligned words never cross into a page that is not mapped.
  std::size_t skipped = address % sizeof(long);
  for (address -= skipped; bytes.size() < size; address += sizeof(long), skipped = 0) {
    errno = 0;
    const long word = ptrace(PTRACE_PEEKDATA, process, address, 0);
    if (errno != 0) break;
    const std::string_view piece{reinterpret_cast<const char*>(&word) + skipped,
                                 sizeof word - skipped};
    const std::size_t end = is_text ? piece.find('\0') : piece.npos;
    bytes += piece.substr(0, end);
    if (end != piece.npos) break;
  }
  return bytes;
}

template <class Struct>
Struct struct_of(pid_t process, std::uint64_t address) {
  Struct value{};
  const std::string bytes = memory_of(process, address, sizeof value, false);
  std::memcpy(&value, bytes.data(), std::min(bytes.size(), sizeof value));
  return value;
}

// A socket's path, or a port in the hexadecimal of /proc/net; empty for another machine's. The
// system's own services, such as name lookup and the driver's daemons, run no project's code.
std::string local_server_at(pid_t process, std::uint64_t address) {
  const auto local = struct_of<sockaddr_un>(process, address);
  if (local.sun_family == AF_UNIX) {
    static const RE2 service{R"(/run/|/dev/|/var/lib/|nvidia|\.X11)"};
    const std::string path{local.sun_path, strnlen(local.sun_path, sizeof local.sun_path)};
    return RE2::PartialMatch(path, "docker|podman") || !RE2::PartialMatch(path, service) ? path
                                                                                         : "";
  }
  constexpr std::uint16_t name_service = 53;
  const auto four = struct_of<sockaddr_in>(process, address);
  const auto six = struct_of<sockaddr_in6>(process, address);
  const bool is_local = four.sin_family == AF_INET
                            ? ntohl(four.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET
                            : six.sin6_family == AF_INET6 && IN6_IS_ADDR_LOOPBACK(&six.sin6_addr);
  return is_local && ntohs(four.sin_port) != name_service
             ? fmt::format(":{:04X}", ntohs(four.sin_port))
             : "";
}

// Shared memory holds users' files too. But every process that starts the driver, as `-arch=native`
// does, updates one of the driver's there, which would seem to pass on what it has read.
bool is_of_the_system(const std::string& path) {
  if (path.starts_with("/dev/shm/")) return path.starts_with("/dev/shm/cuda_injection");
  return path.starts_with("/proc/") || path.starts_with("/sys/") || path.starts_with("/dev/");
}

// Numbers the runs of compilers and linkers. A process has the step of the one that started it.
class step_counter {
 public:
  int step_of(pid_t thread) {
    if (const auto known = steps_.find(thread); known != steps_.end()) return known->second;
    std::map<std::string, pid_t> ids;
    std::ifstream status{fmt::format("/proc/{}/status", thread)};
    for (std::string word; status >> word;) {
      if (word == "Tgid:" || word == "PPid:" || word == "TracerPid:") status >> ids[word];
    }
    const pid_t starter = ids[ids["Tgid:"] == thread ? "PPid:" : "Tgid:"];
    return steps_[thread] = ids["TracerPid:"] == getpid() ? step_of(starter) : outside_steps;
  }

  void see_execution(pid_t process, const std::string& program) {
    static const RE2 tool{R"((?:^|[/-])(?:ccache|nvcc|nvlink|g?cc|[gc]\+\+|clang(?:\+\+)?|)"
                          R"(ld(?:\.\w+)?|lld|ar|ranlib)(?:-[\d.]+)?$)"};
    if (step_of(process) == outside_steps && RE2::PartialMatch(program, tool))
      steps_[process] = ++count_;
  }

  void forget(pid_t thread) { steps_.erase(thread); }

 private:
  std::map<pid_t, int> steps_;
  int count_ = outside_steps;
};

class call_watcher {
 public:
  call_watcher(const file_watch& watch, int log, pid_t first)
      : watch_(watch), log_(log), first_(first) {}

  void follow_to_the_end() {
    int status = 0;
    for (pid_t process = 0; (process = waitpid(-1, &status, __WALL)) > 0;) {
      if (!WIFSTOPPED(status)) {
        has_ended_ = has_ended_ || process == first_;
        steps_.forget(process);
        continue;
      }
      const int event = status >> 16;
      // A daemon that is left, such as a compiler's cache, now works for others.
      if (event == PTRACE_EVENT_SECCOMP && !has_ended_) see_call(process);
      if (event == PTRACE_EVENT_EXEC && !has_ended_) see_program(process, link(process, "exe"));
      const bool is_suspended = event == PTRACE_EVENT_STOP && WSTOPSIG(status) != SIGTRAP;
      ptrace(is_suspended ? PTRACE_LISTEN : PTRACE_CONT, process, 0,
             event == 0 ? WSTOPSIG(status) : 0);
    }
  }

 private:
  static std::string link(pid_t process, const std::string& name) {
    std::error_code gone;
    return std::filesystem::read_symlink(fmt::format("/proc/{}/{}", process, name), gone);
  }

  void note(watch_event event, const std::string& path = "") {
    if (noted_.insert(static_cast<char>(event) + path).second) log_event(log_, event, path);
  }

  void note_use(pid_t process, watch_event event, const std::string& path) {
    note(event, path);
    note_in_step(process, event, path);
  }

  void note_in_step(pid_t process, watch_event event, const std::string& path) {
    if (!watch_.sees_steps || path.starts_with("/usr/include/") || path.starts_with("/usr/lib/"))
      return;
    const std::string entry = fmt::format("{} {}", steps_.step_of(process), path);
    if (event != watch_event::write) note(watch_event::read_in_step, entry);
    if (event != watch_event::read) note(watch_event::write_in_step, entry);
  }

  void see_program(pid_t process, const std::string& program) {
    if (watch_.sees_steps) steps_.see_execution(process, program);
    note_use(process, watch_event::read, program);
  }

  void see_call(pid_t process) {
    __ptrace_syscall_info info{};
    if (ptrace(PTRACE_GET_SYSCALL_INFO, process, sizeof info, &info) <= 0) {
      if (errno != ESRCH) note(watch_event::blindness);
      return;
    }
    for (const watched_call& call : watched_calls) {
      if (call.number == static_cast<long>(info.seccomp.nr)) see(process, call, info.seccomp.args);
    }
  }

  void see(pid_t process, const watched_call& call, const std::uint64_t* arguments) {
    if (call.kind == call_kind::trace) return note(watch_event::hindrance);
    if (call.kind == call_kind::connect)
      return note(watch_event::connect, local_server_at(process, arguments[1]));

    std::string path = memory_of(process, arguments[call.path], PATH_MAX, true);
    if (path.empty()) return;
    if (path.front() != '/') {
      const int folder = call.is_relative ? static_cast<int>(arguments[call.path - 1]) : AT_FDCWD;
      const std::string start =
          link(process, folder == AT_FDCWD ? "cwd" : fmt::format("fd/{}", folder));
      if (start.empty()) return;
      path = start + "/" + path;
    }
    if (is_of_the_system(path)) return;
    const std::uint64_t next = arguments[call.path + 1];
    switch (call.kind) {
      case call_kind::open: return see_open(process, path, next);
      case call_kind::open_how:
        return see_open(process, path, struct_of<std::uint64_t>(process, next));
      case call_kind::execute: return see_execution(process, path);
      case call_kind::look_up:
        // ccache may know a header by its inode, and not open it.
        if (watch_.sees_steps && steps_.step_of(process) != outside_steps)
          note_in_step(process, watch_event::read, path);
        return note(watch_event::lookup, path);
      case call_kind::pass_on: return note_in_step(process, watch_event::read, path);
      case call_kind::make_folder:
        if (access(path.c_str(), F_OK) != 0) guard(process, path, true);
        return;
      default:
        guard(process, path, call.kind == call_kind::overwrite);
        note_use(process, watch_event::write, path);
    }
  }

  void see_open(pid_t process, const std::string& path, std::uint64_t flags) {
    if ((flags & (O_DIRECTORY | O_PATH)) != 0) return note(watch_event::lookup, path);
    if ((flags & O_ACCMODE) == O_RDONLY) return note_use(process, watch_event::read, path);
    guard(process, path, true);
    const bool is_update = (flags & O_ACCMODE) == O_RDWR && (flags & (O_TRUNC | O_EXCL)) == 0;
    note_use(process, is_update ? watch_event::update : watch_event::write, path);
  }

  void see_execution(pid_t process, const std::string& path) {
    note_use(process, watch_event::read, path);
    if (struct stat file{}; stat(path.c_str(), &file) == 0 && (file.st_mode & S_ISUID) != 0)
      note(watch_event::hindrance);
  }

  // A process that is killed at the start of a call never makes it.
  void guard(pid_t process, const std::filesystem::path& path, bool follows_link) {
    if (!watch_.forbids_writing) return;
    std::error_code unreachable;
    const std::filesystem::path name =
        weakly_canonical(path.parent_path(), unreachable) / path.filename();
    const std::filesystem::path target = follows_link ? weakly_canonical(path, unreachable) : name;
    if (unreachable || !watch_.forbids_writing(name, target)) return;
    note(watch_event::trespass, target);
    kill(process, SIGKILL);
    kill(-first_, SIGKILL);
  }

  const file_watch& watch_;
  int log_;
  pid_t first_;
  bool has_ended_ = false;
  std::unordered_set<std::string> noted_;
  step_counter steps_;
};

[[noreturn]] void become_watcher(const file_watch& watch, int log, pid_t first, int channel) {
  close_all_but({log, channel});
  setsid();
  pid_t word = getpid();
  const long options = PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEEXEC | PTRACE_O_TRACEFORK |
                       PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE;
  if (chdir("/") == 0 && write(channel, &word, sizeof word) > 0 &&
      read(channel, &word, sizeof word) > 0 && ptrace(PTRACE_SEIZE, first, 0, options) == 0 &&
      write(channel, &word, sizeof word) > 0) {
    close(channel);
    call_watcher{watch, log, first}.follow_to_the_end();
  }
  _exit(0);
}

}  // namespace

void start_file_watcher(const file_watch& watch, int log) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return;
  const pid_t self = getpid();
  // By way of a child that ends at once, since a program may wait for all its children.
  const pid_t go_between = fork();
  if (go_between == 0) {
    if (fork() == 0) become_watcher(watch, log, self, ends[1]);
    _exit(0);
  }
  close(ends[1]);
  waitpid(go_between, nullptr, 0);
  pid_t watcher = 0;
  if (read(ends[0], &watcher, sizeof watcher) <= 0) return;
  prctl(PR_SET_PTRACER, watcher);  // Yama lets only an ancestor attach without it
  if (send(ends[0], &watcher, sizeof watcher, MSG_NOSIGNAL) > 0 &&
      read(ends[0], &watcher, sizeof watcher) > 0 && stop_watched_calls(watch.sees_lookups))
    log_event(log, watch_event::attached);
}

}  // namespace perfcheck
