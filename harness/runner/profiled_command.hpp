#pragma once

#include <string>
#include <vector>

#include "baselines/model/profile.hpp"
#include "harness/runner/benchmark_program.hpp"
#include "harness/runner/device.hpp"

namespace perfcheck {

// Traces a command once, for the first samples of one of its cases. Any case that is no range and
// no kernel stands for the whole program. Throws if the program fails or lacks the case.
std::vector<traced_sample> trace_case_of_command(const benchmark_program& program,
                                                 const device& target, const std::string& name,
                                                 std::size_t samples, double timeout_seconds);

}  // namespace perfcheck
