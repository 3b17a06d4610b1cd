#pragma once

#include <filesystem>
#include <vector>

#include "app/workflows/measure/measure_request.hpp"

namespace perfcheck {

// The executables named in the request, else the benchmarks and commands of `config` under `root`,
// else the bundled suite.
std::vector<benchmark_program> requested_programs(const measure_request& request,
                                                  const project_config& config,
                                                  const std::filesystem::path& root);

}  // namespace perfcheck
