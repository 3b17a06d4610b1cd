#pragma once

#include <vector>

#include "baselines/model/footprint.hpp"
#include "baselines/model/kernel_code.hpp"
#include "baselines/model/profile.hpp"

// Spilled registers lie in a kernel's stack frame, which a trace's local memory leaves out.

namespace perfcheck {

// A footprint knows the code that ran, even if the driver compiled it.
void add_stack_frames(std::vector<traced_sample>& samples, const case_footprint& footprint);

// From a build's files, for a card of this architecture (90 for sm_90).
void add_stack_frames(std::vector<traced_sample>& samples, std::vector<compiled_kernel> built,
                      int architecture);

}  // namespace perfcheck
