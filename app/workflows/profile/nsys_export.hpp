#pragma once

#include <filesystem>
#include <vector>

#include "baselines/model/profile.hpp"

namespace perfcheck {

// The `sample` ranges of an Nsight Systems SQLite export, in order, each with the operations that
// were launched inside it, less the harness's own kernels.
std::vector<traced_sample> read_nsys_export(const std::filesystem::path& file);

}  // namespace perfcheck
