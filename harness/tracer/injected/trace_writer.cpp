#include "harness/tracer/injected/trace_writer.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "harness/turn.hpp"

namespace perfcheck::tracer {
namespace {

constexpr std::size_t buffer_bytes = std::size_t{1} << 16;

// A trace with a hole would read as a fast program.
[[noreturn]] void give_up() {
  std::perror("perfcheck's tracer cannot write its file; is there room in TMPDIR?");
  _exit(EXIT_FAILURE);
}

}  // namespace

trace_writer& trace_writer::instance() {
  static auto* const writer = new trace_writer;  // never destroyed: other threads outlive `exit`
  return *writer;
}

trace_writer::trace_writer() {
  if (const char* folder = turn::setting(trace_format::folder_variable)) folder_ = folder;
  pthread_atfork([] { instance().mutex_.lock(); }, [] { instance().mutex_.unlock(); },
                 [] {  // A child gets a file of its own.
                   trace_writer& writer = instance();
                   writer.file_.clear();
                   writer.buffer_.clear();
                   writer.is_complete_ = true;
                   writer.mutex_.unlock();
                 });
  std::atexit([] { instance().flush(); });
}

std::uint64_t trace_writer::calls() {
  const std::lock_guard guard{mutex_};
  return calls_;
}

void trace_writer::mark_complete(std::uint64_t calls) {
  const std::lock_guard guard{mutex_};
  if (calls != calls_) return;
  is_complete_ = true;
  buffer_ += {static_cast<char>(line::complete), '\n'};
  write_buffer();
}

void trace_writer::flush() {
  const std::lock_guard guard{mutex_};
  write_buffer();
}

void trace_writer::append(std::uint64_t number) {
  std::array<char, 24> digits{' '};
  buffer_.append(digits.data(), std::to_chars(&digits[1], digits.end(), number).ptr);
}

void trace_writer::append(std::string_view text) {
  buffer_ += ' ';
  std::replace_copy(text.begin(), text.end(), std::back_inserter(buffer_), '\n', ' ');
}

void trace_writer::end_line(line kind) {
  buffer_ += '\n';
  const bool is_call = trace_format::is_call(kind);
  calls_ += is_call ? 1 : 0;
  // A process may end without warning, and its file must then not look complete.
  if (is_call && std::exchange(is_complete_, false)) {
    const std::uint64_t start = now_ns();
    write_buffer();
    buffer_ += static_cast<char>(line::own_time);
    append(now_ns() - start);
    buffer_ += '\n';
  } else if (kind == line::error || kind == line::unavailable || buffer_.size() >= buffer_bytes) {
    write_buffer();
  }
}

void trace_writer::write_buffer() {
  if (buffer_.empty()) return;
  const bool is_new = file_.empty();
  if (is_new) file_ = folder_ + "/" + std::to_string(getpid()) + "-XXXXXX";
  const int file = folder_.empty() ? -1
                   : is_new        ? mkostemp(file_.data(), O_CLOEXEC)
                                   : open(file_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (file < 0) give_up();
  for (std::string_view rest = buffer_; !rest.empty();) {
    const ssize_t written = ::write(file, rest.data(), rest.size());
    if (written <= 0) give_up();
    rest.remove_prefix(written);
  }
  close(file);
  buffer_.clear();
}

bool is_asked_to_trace() { return turn::setting(trace_format::folder_variable) != nullptr; }

trace_format::purpose trace_purpose() {
  static const char* const variable = turn::setting(trace_format::purpose_variable);
  static const char letter = variable == nullptr ? '\0' : *variable;
  return static_cast<trace_format::purpose>(letter);
}

bool kernels_overlap() {
  static const bool overlap = turn::setting(trace_format::overlap_variable) != nullptr;
  return overlap;
}

std::uint64_t now_ns() {
  return std::chrono::nanoseconds{std::chrono::steady_clock::now().time_since_epoch()}.count();
}

const std::string& cubins_folder() {
  static const char* const variable = turn::setting(trace_format::cubins_variable);
  static const auto* const folder = new std::string{variable == nullptr ? "" : variable};
  return *folder;
}

std::uint64_t thread_number() {
  static std::atomic<std::uint64_t> threads = 0;
  thread_local const std::uint64_t number = threads++;
  return number;
}

}  // namespace perfcheck::tracer
