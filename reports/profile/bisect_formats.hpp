#pragma once

#include <string>

#include "baselines/model/bisection.hpp"
#include "reports/text/terminal_style.hpp"

// What `bisect` prints.
namespace perfcheck {

std::string finding_in_words(const bisect_probe& probe);
std::string bisect_reason(const bisection& result);  // why it is no single commit

std::string render_bisect_table(const bisection& result, const terminal_style& style);
std::string render_bisect_json(const bisection& result);

}  // namespace perfcheck
