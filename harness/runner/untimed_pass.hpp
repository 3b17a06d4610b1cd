#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/runner/suite.hpp"

namespace perfcheck {

struct untimed_findings {
  std::map<std::string, case_footprint> footprints;  // by case
  std::vector<std::string> notes;                    // why cases that could have one have none
  std::vector<used_files> files;                     // of each program that has one of the cases
};

// As the watch saw them, or for a command the run that showed its cases.
used_files files_used_by(const suite& offered, std::size_t position, const file_watch& watch);

// Runs the cases once more, to see which files they use and, for those that `has_footprint` picks,
// what they do on the GPU. Nothing that goes wrong there fails a case. The caller holds the
// `card_lock`.
untimed_findings take_untimed_pass(const suite& offered, const std::vector<suite_case>& cases,
                                   const std::function<bool(const suite_case&)>& has_footprint,
                                   const device& target, double timeout_seconds);

// Gives each of these cases a process of its own, for a footprint that a shared one cannot give.
untimed_findings take_footprints_alone(const suite& offered, const std::vector<suite_case>& cases,
                                       const device& target, double timeout_seconds);

}  // namespace perfcheck
