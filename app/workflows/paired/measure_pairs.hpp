#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/workflows/paired/builds/side.hpp"
#include "baselines/verdict/gate/run_sequence.hpp"

namespace perfcheck {

// What `ab`, `bisect` and `compare --confirm` are told about measuring in pairs.
struct paired_request {
  measure_request measure;                    // its `rounds` are the pairs that every case gets
  std::vector<std::string> common_libraries;  // besides those of the rules
  std::optional<project_config>
      rules;  // a perfcheck.toml that counts in place of the working tree's
  bool skip_storing = false;
  bool measures_all = false;  // also the programs that have the same code on both sides
};

// Throws on a malformed value. Call it before any build.
void check_paired_request(const paired_request& request, const project_config& config);

std::vector<std::string> common_libraries_for(const project& here, const paired_request& request);

// When a case has had enough pairs; see `undecided_cases`.
struct pairing_goal {
  gate_policy policy;
  std::map<std::string, double> suspected;
  std::optional<case_metric> only_metric;
};

// Measures both sides in pairs of rounds until every case is settled or the budget is spent, and
// stores both runs, even when interrupted, unless asked not to. Throws `unchecked_error`, and
// stores nothing, if a side does not run its own code.
paired_runs measure_pairs(const project& here, const built_side& baseline,
                          const built_side& candidate, const device& target,
                          const paired_request& request, const pairing_goal& goal);

}  // namespace perfcheck
