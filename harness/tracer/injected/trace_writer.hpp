#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>

#include "harness/tracer/trace_format.hpp"

namespace perfcheck::tracer {

using trace_format::line;

// CUPTI is given this clock too.
std::uint64_t now_ns();

// This process's trace. Any thread may write to it, until the very end of the process.
class trace_writer {
 public:
  static trace_writer& instance();

  template <class... Fields>
  void write(line kind, const Fields&... fields) {
    const std::lock_guard guard{mutex_};
    buffer_ += static_cast<char>(kind);
    (append(fields), ...);
    end_line(kind);
  }

  // For the start or end of a range.
  template <class... Fields>
  void write_timed(line kind, const Fields&... fields) {
    write(line::clock, now_ns());
    write(kind, fields...);
  }

  // How many calls have given the GPU work.
  std::uint64_t calls();
  // Says so in the trace, unless there have been more than that many calls.
  void mark_complete(std::uint64_t calls);
  void flush();

 private:
  trace_writer();

  void append(std::uint64_t number);
  void append(std::string_view text);
  void end_line(line kind);
  void write_buffer();

  std::mutex mutex_;
  std::string buffer_;
  std::string folder_;
  // Opened for each write, as the program may close descriptors that it does not know.
  std::string file_;
  std::uint64_t calls_ = 0;
  bool is_complete_ = true;
};

// Waits for the process's turn. The library may have been injected only for that.
bool is_asked_to_trace();
trace_format::purpose trace_purpose();
inline bool is_for_footprints() { return trace_purpose() == trace_format::purpose::footprints; }
bool kernels_overlap();
const std::string& cubins_folder();  // empty if none are wanted

// Threads are numbered from 0, as they first appear in the trace.
std::uint64_t thread_number();

}  // namespace perfcheck::tracer
