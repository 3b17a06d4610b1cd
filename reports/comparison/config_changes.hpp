#pragma once

#include <string>
#include <vector>

#include "baselines/model/command_reading.hpp"
#include "baselines/model/policy.hpp"

// What a reviewer should know of a change to perfcheck.toml.
namespace perfcheck {

// A line for each way in which `ours` accepts more or asks for less than `base`.
std::vector<std::string> policy_changes(const gate_policy& base, const gate_policy& ours);

// A line for each key that makes a command's output mean something else, as another `unit` does.
std::vector<std::string> reading_changes(const std::vector<command_reading>& base,
                                         const std::vector<command_reading>& ours);

std::string change_for_programs(const std::string& edit, const std::vector<std::string>& names);
std::string added_common_library(const std::string& pattern);

}  // namespace perfcheck
