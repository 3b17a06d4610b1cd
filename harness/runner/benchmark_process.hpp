#pragma once

#include <string>
#include <vector>

#include "harness/runner/benchmark_program.hpp"
#include "harness/runner/device.hpp"
#include "support/process.hpp"

namespace perfcheck {

// Starts the program with the user's arguments. The card is its only GPU, unless its `env` names
// some.
process_request benchmark_command(const benchmark_program& program, const device& target);

// How the process ended, and the last thing it said.
std::string describe_ending(const process_result& ended);

// The last few lines of each of its outputs, on one line.
std::string last_lines_of(const process_result& ended);

// Of a process that was stopped at a forbidden write.
std::string trespass_message(const file_uses& uses);

std::string timeout_message(double seconds, const std::string& when = "");

}  // namespace perfcheck
