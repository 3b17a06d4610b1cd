#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "baselines/model/run.hpp"
#include "harness/runner/adapters/program_adapter.hpp"
#include "harness/runner/shard_plan.hpp"

namespace perfcheck {

struct suite_program {
  benchmark_program program;
  std::shared_ptr<const program_adapter> adapter;
  program_traits traits;
  std::vector<std::filesystem::path> libraries;  // the shared ones that it loads, resolved
  std::vector<std::string> notes;
  file_uses trial_uses;  // of a command, in the run that showed its cases
};

struct case_selection {
  std::string filter;  // a POSIX extended regular expression, searched for in the stored name
  shard_plan share;
};

// The cases that some executables offer for one device.
struct suite {
  std::vector<suite_program> programs;
  case_selection selection;
  std::vector<suite_case> cases;                // the selected ones, by name; there may be none
  std::vector<std::string> unselected;          // the others
  std::map<std::string, std::string> binaries;  // as in `run_details`
  test_names tests;                             // likewise
  traced_kernels kernels;                       // as the run that showed the cases had them
  bool filter_matched = false;                  // even if the shard then got none of those cases

  std::vector<std::string> case_names() const;
  // Its own, or that of its command if that measures all its cases at once.
  const std::string& name_for_shards(const suite_case& entry) const;
};

// Asks each executable for its cases, and runs each command once, for which the caller holds the
// `card_lock`. Throws if one is no benchmark or two share a case's name.
suite discover_suite(const std::vector<benchmark_program>& programs, const device& target,
                     const case_selection& selection, double timeout_seconds);

}  // namespace perfcheck
