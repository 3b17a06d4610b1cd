#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/runner/suite.hpp"

namespace perfcheck {

struct suite_footprints {
  std::map<std::string, case_footprint> by_case;
  std::vector<std::string> notes;  // why cases that could have one have none
};

// Runs the cases once more under the tracer. Nothing that goes wrong there fails a case. The caller
// holds the `card_lock`.
suite_footprints take_suite_footprints(const suite& offered, const std::vector<suite_case>& cases,
                                       const device& target, double timeout_seconds);

}  // namespace perfcheck
