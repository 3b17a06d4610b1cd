#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "app/workflows/measure/measure_request.hpp"
#include "app/workflows/paired/builds/build_cache.hpp"

namespace perfcheck {

// The requested programs as another commit's build has them. Benchmarks that it lacks are left out.
// Throws `unbuildable_error` if it lacks them all, or a command.
std::vector<benchmark_program> programs_of_build(const project& here, const cached_build& build,
                                                 const measure_request& request);

// The rest of `path`, if it is in `folder`, by its spelling or through its links.
std::optional<std::filesystem::path> path_below(const std::filesystem::path& path,
                                                const std::filesystem::path& folder);

}  // namespace perfcheck
