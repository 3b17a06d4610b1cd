#pragma once

#include <vector>

#include <map>
#include <optional>
#include <tuple>
#include "baselines/model/comparison.hpp"

namespace perfcheck {

// Names the new case that a missing one has likely become: the only one with its kernels, or else
// the only one that is as long and launches nothing else.
void suggest_renames(std::vector<case_verdict>& rows);

// A change to a traced kernel's problem sizes can rename its cases, while less work hides their
// slowdown in the sums. So a case that is gone keeps the outcome from passing if a new one launches
// its kernel in the same shape, and is clearly slower.
class kernel_successors {
 public:
  // Command, kernel, grid, block and shared memory. Registers may change with the code.
  using launch_key =
      std::tuple<std::string, std::string, launch_extent, launch_extent, std::int64_t>;

  explicit kernel_successors(const std::vector<case_verdict>& rows);
  std::optional<verdict_reason> slower_than(const case_verdict& gone) const;

 private:
  std::multimap<launch_key, const case_verdict*> added_;
};

}  // namespace perfcheck
