#pragma once

#include <string>

#include "baselines/model/profile.hpp"

namespace perfcheck {

std::string quantity_text(const profiled_operation& operation, profile_quantity quantity);
std::string quantity_label(profile_quantity quantity);
// The signature, where the short name would stand for several kernels.
std::string operation_label(const profiled_operation& operation, const case_profile& profile);

}  // namespace perfcheck
