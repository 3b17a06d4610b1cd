#pragma once

#include <string>

#include "baselines/model/run.hpp"
#include "reports/text/terminal_style.hpp"

namespace perfcheck {

// What `perfcheck run` prints of one run.
std::string render_run_table(const run_record& run, const terminal_style& style);

}  // namespace perfcheck
