#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "baselines/model/command_outcome.hpp"
#include "baselines/model/command_reading.hpp"

// Reads a program's own numbers from its text, CSV or JSON.
namespace perfcheck {

constexpr std::size_t most_printed_figures = 1'000'000;

// Throws past that limit.
void add_figure(std::vector<printed_figure>& figures, printed_figure figure);

// Each takes text without terminal codes, and throws if it finds nothing, with the reason.
std::vector<printed_figure> figures_in_text(std::string_view text, const command_reading& reading);
std::vector<printed_figure> figures_in_csv(std::string_view text, const command_reading& reading,
                                           std::vector<std::string>& notes);
std::vector<printed_figure> figures_in_json(std::string_view text, const command_reading& reading);

// What `pattern` must be, if it is not; else empty.
std::string pattern_fault(const std::string& pattern, bool has_unit);

// One round of each case, by name. A case with a figure that is no positive number has failed.
std::vector<case_result> cases_of_figures(const std::vector<printed_figure>& figures,
                                          const command_reading& reading);

}  // namespace perfcheck
