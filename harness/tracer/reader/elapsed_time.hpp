#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "harness/tracer/reader/warm_up.hpp"

// A traced program's timeline: how long its parts took, and for how much of that the GPU was busy.
namespace perfcheck {

// The time that any of some intervals covers, in bounded memory. They may come somewhat out of
// order; one that is thousands late counts in full, so the sum is never too small.
class busy_time {
 public:
  void add(std::int64_t start_ns, std::int64_t end_ns) {
    auto next = starts_by_end_.lower_bound(start_ns);
    for (; next != starts_by_end_.end() && next->second <= end_ns;
         next = starts_by_end_.erase(next)) {
      total_ns_ -= next->first - next->second;
      start_ns = std::min(start_ns, next->second);
      end_ns = std::max(end_ns, next->first);
    }
    starts_by_end_.emplace_hint(next, end_ns, start_ns);
    total_ns_ += end_ns - start_ns;
    if (starts_by_end_.size() > most_kept) starts_by_end_.erase(starts_by_end_.begin());
  }

  std::int64_t total_ns() const { return total_ns_; }

 private:
  static constexpr std::size_t most_kept = 4096;

  std::map<std::int64_t, std::int64_t> starts_by_end_;  // of intervals that do not touch
  std::int64_t total_ns_ = 0;
};

// Some of a program's run, and the part of that in which the GPU had none of its work.
struct stretch {
  double elapsed_ns = 0;
  double idle_ns = 0;
};

// What each of a process's passes adds to its run. Host code that the GPU's backlog hides adds
// nothing. It is shown each call that has work, in the host's order.
class pass_clock {
 public:
  void add_call(const host_event& call, std::span<const range_pass* const> passes);
  // `end` is the event that closed it, or else the process's last.
  stretch end_pass(const range_pass& pass, const host_event& end);

 private:
  struct open_pass {
    std::int64_t start_ns = 0;
    std::int64_t work_end_ns = 0;
    busy_time busy;
  };

  std::map<std::size_t, open_pass> passes_;
  std::int64_t work_end_ns_ = 0;  // of all calls so far
};

// The same for the process, over the stretches that count.
class process_clock {
 public:
  // `weight` is 0 for a call that does not count. One that begins a stretch does so at its own
  // work, unless the host has said when: `resumed_ns`.
  void add_call(const host_event& call, double weight, std::optional<std::int64_t> resumed_ns);
  void end_stretch(const host_event& end);
  stretch total() const { return total_; }

 private:
  void advance(std::int64_t to_ns, std::int64_t busy_ns, const host_event& event);

  std::int64_t now_ns_ = 0;     // the end of all work so far, or of the last stretch
  std::int64_t tracer_ns_ = 0;  // at that time
  double weight_ = 0;           // 0 between stretches
  busy_time busy_;
  stretch total_;
};

}  // namespace perfcheck
