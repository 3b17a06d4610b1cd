#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "baselines/kernel_code/kernel_names.hpp"
#include "baselines/model/profile.hpp"
#include "harness/tracer/trace_format.hpp"
#include "support/error.hpp"

// Reads one process's trace: its calls, each with the kernels, copies and fills that it queued.
namespace perfcheck {

// `direction` is CUPTI's CUpti_ActivityMemcpyKind, in a trace as in an export of Nsight Systems.
inline std::string_view direction_words(int direction) {
  constexpr std::array<std::string_view, 10> words{
      "host to device",  "device to host",  "host to array",    "array to host", "array to array",
      "array to device", "device to array", "device to device", "host to host",  "peer to peer"};
  return direction >= 1 && direction <= std::ssize(words) ? words.at(direction - 1) : "";
}

inline std::string copy_name(int direction, bool is_pageable) {
  const std::string words{direction_words(direction)};
  return (words.empty() ? "copy" : "copy " + words) + (is_pageable ? " (pageable)" : "");
}

inline bool has_host_end(int direction) {
  return direction_words(direction).find("host") != std::string_view::npos;
}

// A kernel, copy or fill.
struct gpu_work {
  operation_kind kind = operation_kind::kernel;
  int direction = 0;  // of a copy, as CUPTI numbers them
  bool is_pageable = false;
  std::int64_t start_ns = 0;
  std::int64_t end_ns = 0;
  std::int64_t bytes = 0;
  const kernel_names* kernel = nullptr;  // valid while the file is being read
  kernel_launch launch;

  std::int64_t duration_ns() const { return end_ns - start_ns; }
  std::string name_of_copy() const {
    return kind == operation_kind::copy ? copy_name(direction, is_pageable) : fill_name;
  }
};

struct memory_change {
  bool is_release = false;
  std::int64_t address = 0;
  std::int64_t bytes = 0;
};

// Something that a thread did. A call comes with all the work that it gave the GPU.
struct host_event {
  trace_format::line kind = trace_format::line::launch;
  std::int64_t owner = 0;  // the thread; for a range that has none, its number
  std::int64_t domain = 0;
  std::int64_t call = 0;
  std::int64_t refusal = 0;    // CUDA's error
  std::int64_t time_ns = 0;    // of a start or an end
  std::int64_t tracer_ns = 0;  // for which the tracer has held the process up so far
  bool is_whole_graph = false;
  const kernel_names* chained_graph = nullptr;  // its name, if its records are to be joined
  bool has_untimed_work = false;                // which is not among its `work`
  std::string name;
  std::vector<gpu_work> work;
  std::vector<memory_change> memory;

  bool is_work_or_refusal() const { return !work.empty() || has_untimed_work || refusal != 0; }
  bool waits_for_gpu() const;
};

// Nothing that the program does would mend it.
class tracing_unavailable : public user_error {
 public:
  using user_error::user_error;
};

// Goes through one process's trace in the host's order, in bounded memory. Throws if the tracer
// reported an error, or if any work is missing from it.
void read_trace_file(const std::filesystem::path& file,
                     const std::function<void(const host_event&)>& visit);

}  // namespace perfcheck
