#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "harness/tracer/reader/open_ranges.hpp"

namespace perfcheck {

// A loop's early passes count as its later ones do, so that more passes always take longer. Each
// piece of the later work therefore counts for a little more, in all that holds the loop.
struct stand_in {
  double extra_share = 0;
  std::size_t loop_pass = 0;  // its id; the passes that hold it have lower ones

  double extra_share_in(const range_pass& pass) const {
    return pass.id < loop_pass ? extra_share : 0;
  }
};

// Which of a process's calls are warm-up, autotuning included. See docs/guides/any-program.md.
class warm_up {
 public:
  // Reads the whole trace.
  warm_up(const std::filesystem::path& file, const std::vector<std::string>& range_patterns);

  // `event` counts the trace's events from 0.
  bool holds(std::size_t event, std::span<const range_pass* const> passes) const;
  stand_in stand_in_for(std::span<const range_pass* const> passes) const;
  // Whether the process has come to what it repeats, if it repeats anything.
  bool is_past_start_up(std::span<const range_pass* const> passes) const {
    return has_profiler_start_ || loops_.empty() || outermost_loop(passes) != nullptr;
  }
  bool has_profiler_start() const { return has_profiler_start_; }

 private:
  struct loop {
    std::size_t passes = 0;
    std::size_t early_passes = 0;
  };

  const range_pass* outermost_loop(std::span<const range_pass* const> passes) const;

  std::map<std::string, loop> loops_;
  std::map<std::size_t, std::size_t> rehearsal_starts_;  // by the event after their end
  bool has_profiler_start_ = false;
};

}  // namespace perfcheck
