#pragma once

#include <string>

#include "baselines/model/profile.hpp"
#include "reports/text/terminal_style.hpp"

// What `profile` prints.
namespace perfcheck {

std::string render_profile_table(const profile_result& result, const terminal_style& style);
std::string render_profile_json(const profile_result& result);

}  // namespace perfcheck
