#pragma once

#include <vector>

#include "baselines/model/kernel_code.hpp"
#include "baselines/model/profile.hpp"

namespace perfcheck {

// Spilled registers lie in a kernel's stack frame, which a trace's local memory leaves out.
void add_stack_frames(std::vector<traced_sample>& samples,
                      const std::vector<compiled_kernel>& kernels);

}  // namespace perfcheck
