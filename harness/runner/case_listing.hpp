#pragma once

#include <vector>

#include "harness/runner/suite.hpp"

namespace perfcheck {

struct case_listing {
  program_kind kind = program_kind::perfcheck;
  bool can_pace = false;
  std::vector<suite_case> cases;  // those for this device, without the program's prefix
};

// Finds out what kind of benchmark the program is, and which cases its arguments select.
case_listing list_cases(const benchmark_program& program, const device& target);

}  // namespace perfcheck
