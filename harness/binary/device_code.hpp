#pragma once

#include <string_view>

namespace perfcheck {

// Whether a `.nv_fatbin` section has a module that reaches this architecture (90 for sm_90) only
// through its PTX, which the driver then compiles when it loads it.
bool needs_ptx_compilation(std::string_view fatbins, int architecture);

}  // namespace perfcheck
