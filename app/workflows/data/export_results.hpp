#pragma once

#include <optional>
#include <string>

#include "app/workflows/data/run_selection.hpp"

namespace perfcheck {

struct export_request {
  run_selection selection;
  std::optional<std::string> format;  // "jsonl" or "csv"; by default, as the output's name suggests
  std::optional<std::string> output;
  bool with_counters = false;
};

// Returns how many runs it wrote.
std::size_t export_results(const project& here, const export_request& request);

}  // namespace perfcheck
