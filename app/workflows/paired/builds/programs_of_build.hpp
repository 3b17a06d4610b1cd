#pragma once

#include <filesystem>
#include <vector>

#include "app/workflows/measure/measure_request.hpp"
#include "app/workflows/paired/builds/build_cache.hpp"

namespace perfcheck {

struct built_programs {
  std::vector<benchmark_program> programs;
  std::vector<std::filesystem::path> absent;  // executables that the build did not make
};

// The programs that `config` and the request name, as another commit's build has them. Throws
// `unbuildable_error` if it lacks them all, or a command.
built_programs programs_of_build(const working_tree& tree, const cached_build& build,
                                 const project_config& config, const measure_request& request);

}  // namespace perfcheck
