#include "harness/tracer/reader/trace_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <deque>
#include <unordered_map>
#include <utility>

#include "baselines/formats/input_file.hpp"
#include "baselines/record/quoting.hpp"

namespace perfcheck {
namespace {

using trace_format::line;

constexpr std::size_t trace_line_limit_bytes = std::size_t{16} << 20;
// Calls and pieces of work. The tracer collects records many times within as many.
constexpr std::size_t most_held = 1 << 17;
constexpr std::int64_t unknown_thread = -1;

user_error ended_early() {
  return user_error{
      "a process ended before its GPU work was recorded; let it wait for the GPU, and return from "
      "`main` or call `exit`"};
}

void join_records(host_event& launch) {
  launch.work = {{.start_ns = std::ranges::min(launch.work, {}, &gpu_work::start_ns).start_ns,
                  .end_ns = std::ranges::max(launch.work, {}, &gpu_work::end_ns).end_ns,
                  .kernel = launch.chained_graph}};
  launch.has_untimed_work = false;
}

class line_fields {
 public:
  explicit line_fields(std::string_view rest) : rest_(rest) {}

  std::int64_t number() {
    std::int64_t value = 0;
    const char* end = rest_.data() + rest_.size();
    const auto [stop, fault] = std::from_chars(rest_.data() + (rest_.empty() ? 0 : 1), end, value);
    if (fault != std::errc{}) throw ended_early();
    rest_ = {stop, end};
    return value;
  }
  launch_extent extent() { return {number(), number(), number()}; }
  std::string text() const { return valid_utf8(rest_.substr(rest_.empty() ? 0 : 1)); }

 private:
  std::string_view rest_;
};

// Holds the newest events back, as the records of their work come later.
class event_queue {
 public:
  explicit event_queue(const std::function<void(const host_event&)>& visit) : visit_(visit) {}

  void add(host_event event) {
    // Ranges of host code alone must not push out a launch whose record is still to come.
    if (event.kind == line::pop && held_ > most_held / 2 && !events_.empty() &&
        events_.back().kind == line::push && events_.back().owner == event.owner &&
        events_.back().domain == event.domain) {
      events_.pop_back();
      --held_;
      return;
    }
    held_ += 1 + event.memory.size();
    event.time_ns = now_ns;
    event.tracer_ns = tracer_ns;
    events_.push_back(std::move(event));
  }

  // One call of the runtime may make several of the driver, which share its number.
  host_event& call(line kind, std::int64_t thread, std::int64_t number) {
    const auto [known, is_new] = calls_.try_emplace(number);
    if (is_new) {
      add({.kind = kind, .owner = thread, .call = number});
      known->second = &events_.back();
    }
    return *known->second;
  }

  void add_work(std::int64_t number, const gpu_work& work) {
    host_event& owner = call(line::possible_work, unknown_thread, number);
    if (owner.is_whole_graph) return;
    owner.work.push_back(work);
    ++held_;
  }

  // A graph's nodes also get records as it is uploaded or updated, by a call that runs nothing.
  void add_untimed_work(std::int64_t number) {
    const auto known = calls_.find(number);
    if (known != calls_.end() && !known->second->is_whole_graph)
      known->second->has_untimed_work = true;
  }

  void add_whole_graph(std::int64_t number, const gpu_work& graph) {
    host_event& launch = call(line::possible_work, unknown_thread, number);
    held_ -= std::exchange(launch.work, {}).size();
    add_work(number, graph);
    launch.is_whole_graph = true;
    launch.has_untimed_work = false;
  }

  // Without its call, as at a context's end, a record has no place in the host's order.
  // A launch allocates only as a graph, whose blocks are in the tracer's own lines.
  void add_memory(std::int64_t number, const memory_change& change) {
    const auto known = calls_.find(number);
    if (known == calls_.end() || known->second->kind == line::launch) return;
    known->second->memory.push_back(change);
    ++held_;
  }

  void release_beyond(std::size_t kept) {
    while (held_ > kept) {
      host_event& event = events_.front();
      held_ -= 1 + event.work.size() + event.memory.size();
      if (event.chained_graph != nullptr && !event.work.empty()) join_records(event);
      if (trace_format::is_call(event.kind)) calls_.erase(event.call);
      if (event.kind == line::launch && !event.is_work_or_refusal()) ++lost_launches_;
      visit_(event);
      events_.pop_front();
    }
  }

  std::size_t lost_launches() const { return lost_launches_; }

  std::int64_t now_ns = 0;
  std::int64_t tracer_ns = 0;

 private:
  const std::function<void(const host_event&)>& visit_;
  std::deque<host_event> events_;
  std::unordered_map<std::int64_t, host_event*> calls_;
  std::size_t held_ = 0;
  std::size_t lost_launches_ = 0;
};

class trace_parser {
 public:
  explicit trace_parser(const std::function<void(const host_event&)>& visit) : queue_(visit) {}

  void take(line kind, line_fields fields) {
    switch (kind) {
      case line::push:
      case line::start:
        queue_.add({.kind = kind,
                    .owner = fields.number(),
                    .domain = fields.number(),
                    .name = fields.text()});
        break;
      case line::pop:
        queue_.add({.kind = kind, .owner = fields.number(), .domain = fields.number()});
        break;
      case line::wait:
      case line::end: queue_.add({.kind = kind, .owner = fields.number()}); break;
      case line::own_allocation:
      case line::own_release:
        queue_.add({.kind = kind,
                    .owner = fields.number(),
                    .memory = {{kind == line::own_release, fields.number(), fields.number()}}});
        break;
      case line::profiler_start:
      case line::profiler_stop: queue_.add({.kind = kind}); break;
      case line::launch:
      case line::possible_work:
      case line::blocking_copy:
      case line::refused: take_call(kind, fields); break;
      case line::kernel_name: take_name(fields); break;
      case line::kernel:
      case line::copy:
      case line::fill: take_work(kind, fields); break;
      case line::whole_graph: take_whole_graph(fields); break;
      case line::chained_graph: take_chained_graph(fields); break;
      case line::clock: queue_.now_ns = fields.number(); break;
      case line::own_time: queue_.tracer_ns += fields.number(); break;
      case line::allocation:
      case line::release: take_memory(kind, fields); break;
      case line::complete: is_complete_ = true; break;
      case line::error: throw user_error(fields.text());
      case line::unavailable: throw tracing_unavailable(fields.text());
      default: throw user_error("its trace is damaged");
    }
    queue_.release_beyond(most_held);
  }

  void finish() {
    if (!is_complete_) throw ended_early();
    queue_.release_beyond(0);
    if (queue_.lost_launches() == 0) return;
    throw user_error(fmt::format(
        "CUPTI gave no record of {} of its launches; if it uses a profiler of its own, such as "
        "torch.profiler, turn that off, and have it wait for the GPU before it ends",
        queue_.lost_launches()));
  }

 private:
  void take_call(line kind, line_fields& fields) {
    const std::int64_t thread = fields.number();
    host_event& call =
        queue_.call(kind == line::refused ? line::launch : kind, thread, fields.number());
    if (kind == line::refused) {
      call.refusal = fields.number();
    } else {
      is_complete_ = false;
    }
  }

  void take_name(line_fields& fields) {
    const std::int64_t number = fields.number();
    kernels_.emplace(number, names_of_kernel(fields.text()));
  }

  void take_work(line kind, line_fields& fields) {
    const std::int64_t call = fields.number();
    gpu_work work{.start_ns = fields.number(), .end_ns = fields.number()};
    if (kind == line::kernel) {
      const auto kernel = kernels_.find(fields.number());
      if (kernel == kernels_.end()) throw user_error("its trace is damaged");
      work.kernel = &kernel->second;
      work.launch = {fields.extent(), fields.extent(), fields.number(), fields.number(),
                     fields.number()};
    } else {
      work.kind = kind == line::copy ? operation_kind::copy : operation_kind::memset;
      work.bytes = fields.number();
    }
    if (kind == line::copy) {
      work.direction = static_cast<int>(fields.number());
      work.is_pageable = fields.number() != 0;
    }
    if (work.start_ns == 0 || work.duration_ns() < 0) return queue_.add_untimed_work(call);
    queue_.add_work(call, work);
  }

  const kernel_names* graph_named(std::int64_t number) {
    const auto [known, is_new] = graphs_.try_emplace(number);
    if (is_new) known->second = names_of_kernel(fmt::format("cuda_graph_{}", number));
    return &known->second;
  }

  void take_whole_graph(line_fields& fields) {
    const std::int64_t call = fields.number();
    queue_.add_whole_graph(call, {.start_ns = fields.number(),
                                  .end_ns = fields.number(),
                                  .kernel = graph_named(fields.number())});
  }

  void take_chained_graph(line_fields& fields) {
    host_event& launch = queue_.call(line::launch, unknown_thread, fields.number());
    launch.chained_graph = graph_named(fields.number());
  }

  void take_memory(line kind, line_fields& fields) {
    const std::int64_t call = fields.number();
    queue_.add_memory(call, {kind == line::release, fields.number(), fields.number()});
  }

  event_queue queue_;
  std::unordered_map<std::int64_t, kernel_names> kernels_;
  std::unordered_map<std::int64_t, kernel_names> graphs_;
  bool is_complete_ = true;
};

}  // namespace

bool host_event::waits_for_gpu() const {
  const auto blocks = [&](const gpu_work& copy) {
    if (kind == line::blocking_copy) return has_host_end(copy.direction);
    // However it was asked for, a copy into pageable memory returns only once it is done.
    return kind == line::possible_work && copy.is_pageable &&
           direction_words(copy.direction).ends_with("to host");
  };
  return kind == line::wait || std::ranges::any_of(work, blocks);
}

void read_trace_file(const std::filesystem::path& file,
                     const std::function<void(const host_event&)>& visit) {
  input_file input{file};
  trace_parser parser{visit};
  while (const auto text = input.next_line(trace_line_limit_bytes)) {
    if (!text->empty()) parser.take(static_cast<line>(text->front()), line_fields{text->substr(1)});
  }
  parser.finish();
}

}  // namespace perfcheck
