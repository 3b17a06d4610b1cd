#pragma once

#include <string>
#include <vector>

#include "app/project/project.hpp"
#include "baselines/verdict/gate/run_sequence.hpp"

// What earlier versions of perfcheck.toml mean for a comparison.
namespace perfcheck {

// For each acceptance, the run since which every commit has had it, in any wording. Where git
// cannot tell, its date does. `baseline_tip` may be empty.
std::vector<acceptance_arrival> find_arrivals(const project& here,
                                              const std::vector<acceptance>& acceptances,
                                              const std::vector<run_header>& runs,
                                              const std::string& baseline_tip);

// A line for each edit since `commit` that could let slower code pass.
std::vector<std::string> config_changes_since(const project& here, const std::string& commit);

}  // namespace perfcheck
