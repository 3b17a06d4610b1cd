#pragma once

#include <string>

#include "baselines/model/versus.hpp"
#include "reports/text/terminal_style.hpp"

// What `versus` prints.
namespace perfcheck {

std::string render_versus_table(const versus_result& result, const terminal_style& style);
std::string render_versus_markdown(const versus_result& result);
std::string render_versus_json(const versus_result& result);

}  // namespace perfcheck
