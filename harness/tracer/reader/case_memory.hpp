#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <vector>

#include "harness/tracer/reader/trace_file.hpp"

namespace perfcheck {

// Follows the device memory of a process that runs one case after another. A library allocates its
// workspace once, in whichever case comes first, so what outlives a case needs care.
class case_memory {
 public:
  struct summary {
    std::int64_t peak_bytes = 0;
    bool is_as_alone = true;    // the cases before it made no difference
    bool spoils_later = false;  // it may make one to those after it
  };

  void follow(const memory_change& change);
  void begin_case();
  void set_in_call(bool is_in_call);
  summary end_case();

 private:
  struct block {
    std::int64_t bytes = 0;
    int owner = 0;  // the case's number, from 1; 0 for the program
    bool is_from_call = false;
    bool is_freed = false;
  };
  // The case's memory changes by this block. Without one, its call begins.
  struct step {
    block* changed = nullptr;
    bool frees = false;
    bool is_in_call = false;
  };

  std::int64_t peak_in_call(bool counts_kept) const;

  std::deque<block> blocks_;
  std::map<std::int64_t, block*> live_;  // by address
  std::int64_t programs_bytes_ = 0;      // allocated outside the cases
  std::int64_t kept_bytes_ = 0;          // by the cases that have ended

  int cases_ = 0;
  bool is_in_case_ = false;
  bool is_in_call_ = false;
  bool frees_anothers_ = false;
  std::vector<step> steps_;
};

}  // namespace perfcheck
