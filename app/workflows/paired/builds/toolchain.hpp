#pragma once

#include <string>

namespace perfcheck {

// Text that changes when the compilers, CMake, perfcheck or the variables that steer them do.
std::string describe_toolchain();

}  // namespace perfcheck
