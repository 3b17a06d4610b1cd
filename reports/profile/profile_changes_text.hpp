#pragma once

#include <string>

#include "baselines/model/profile.hpp"
#include "reports/text/terminal_style.hpp"

namespace perfcheck {

// What differs between the two sides of a profile that has a baseline.
std::string profile_changes_text(const profile_result& result, const terminal_style& style);

}  // namespace perfcheck
