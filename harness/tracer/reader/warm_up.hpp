#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "harness/tracer/reader/open_ranges.hpp"

namespace perfcheck {

// Which of a process's calls are warm-up, autotuning included. docs/programs.md has the rules.
class warm_up {
 public:
  // Reads the whole trace.
  warm_up(const std::filesystem::path& file, const std::vector<std::string>& range_patterns);

  // `event` counts the trace's events from 0.
  bool holds(std::size_t event, std::span<const range_pass* const> passes) const;
  bool has_profiler_start() const { return has_profiler_start_; }

 private:
  std::size_t early_passes(const std::string& range) const;

  std::map<std::string, std::size_t> pass_counts_;
  std::map<std::size_t, std::size_t> rehearsal_starts_;  // by the event after their end
  bool has_profiler_start_ = false;
};

}  // namespace perfcheck
