#pragma once

#include <string>

#include "baselines/model/kernel_code.hpp"

namespace perfcheck {

kernel_names names_of_kernel(const std::string& symbol);

}  // namespace perfcheck
