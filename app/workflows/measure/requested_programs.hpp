#pragma once

#include <filesystem>
#include <vector>

#include "app/workflows/measure/measure_request.hpp"

namespace perfcheck {

// The executables named in the request, else the benchmarks and commands of `config` under `root`,
// else the bundled suite. `users_root` is the working tree's, if `root` is a checkout's.
std::vector<benchmark_program> requested_programs(const measure_request& request,
                                                  const project_config& config,
                                                  const std::filesystem::path& root,
                                                  const std::filesystem::path& users_root = {});

// `own`, with each program that `question` has too given the arguments, variables and reading that
// it has there. Its path and its script, under `root`, stay its own.
project_config asked_as(project_config own, const project_config& question,
                        const std::filesystem::path& root);

}  // namespace perfcheck
