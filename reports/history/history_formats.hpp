#pragma once

#include <optional>
#include <string>

#include "baselines/model/history.hpp"
#include "reports/text/terminal_style.hpp"
#include "reports/text/text_sink.hpp"

// What `history` prints.
namespace perfcheck {

std::string set_aside_text(const std::optional<set_aside_reason>& reason);  // empty for none

// A row a run if the history is of one case; otherwise a row a case.
std::string render_history_table(const result_history& history, const terminal_style& style);
// These have a row a point, which is too much to hold, so they write one case at a time.
void write_history_json(const result_history& history, const text_sink& write);
void write_history_csv(const result_history& history, const text_sink& write);

}  // namespace perfcheck
