#pragma once

#include <string>

#include "baselines/model/run.hpp"

// Runs that were stored before workloads were have their programs' arguments and variables among
// their settings, and quote what a failing program printed, secrets included.
namespace perfcheck {

// Each returns whether it took anything out.
bool remove_kept_secrets(run_details& details);
bool remove_kept_secrets(std::string& message, const run_details& details);

}  // namespace perfcheck
