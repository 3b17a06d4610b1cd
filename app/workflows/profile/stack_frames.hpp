#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "baselines/model/profile.hpp"

namespace perfcheck {

// Spilled registers lie in a kernel's stack frame, which a trace's local memory leaves out. These
// add the frames that `cuobjdump --dump-resource-usage` lists.
void add_stack_frames(std::vector<traced_sample>& samples, std::string_view listing);
// False if there is no cuobjdump.
bool add_stack_frames_of(std::vector<traced_sample>& samples,
                         const std::vector<std::filesystem::path>& binaries);

}  // namespace perfcheck
