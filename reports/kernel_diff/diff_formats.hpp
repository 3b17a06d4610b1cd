#pragma once

#include <string>

#include "baselines/model/kernel_code.hpp"
#include "reports/text/terminal_style.hpp"

// What `diff` prints. The words that its formats share are in diff_wording.hpp.
namespace perfcheck {

std::string render_diff_table(const kernel_diff& diff, const terminal_style& style, bool lists_all);
std::string render_diff_markdown(const kernel_diff& diff);
std::string render_diff_json(const kernel_diff& diff);

}  // namespace perfcheck
