#pragma once

#include <filesystem>
#include <vector>

#include "baselines/model/kernel_code.hpp"

namespace perfcheck {

// The kernels of these files, for each architecture. A file without device code adds none. Throws
// if one is damaged.
built_code read_built_code(const std::filesystem::path& cuobjdump,
                           const std::vector<std::filesystem::path>& files);

}  // namespace perfcheck
