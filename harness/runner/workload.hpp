#pragma once

#include <string>

#include "baselines/model/inputs.hpp"
#include "harness/runner/benchmark_program.hpp"

namespace perfcheck {

// What decides the problem that a program measures. Its own path and its script do not, as they are
// its code; nor do the arguments that only select cases, or those of `not_workload`. `root` is the
// project's folder in the checkout that it runs in, and `users_root` in the working tree.
workload_parts workload_of(const benchmark_program& program, const std::filesystem::path& root,
                           const std::filesystem::path& users_root);

// For a case's result. `parameters` are those that its name does not show.
std::string workload_digest(const workload_parts& parts, const std::string& parameters);

}  // namespace perfcheck
