#pragma once

#include <string>

#include "baselines/model/history.hpp"
#include "reports/text/terminal_style.hpp"

namespace perfcheck {

// A row a run if the history is of one case; otherwise a row a case.
std::string render_history_table(const result_history& history, const terminal_style& style);
std::string render_history_json(const result_history& history);
std::string render_history_csv(const result_history& history);

}  // namespace perfcheck
