#pragma once

#include <optional>
#include <string>

#include "app/project/project.hpp"
#include "reports/html/report_page.hpp"

namespace perfcheck {

struct page_request {
  std::optional<std::string> baseline;  // the main branch by default
  std::optional<std::string> candidate;
  bool as_committed = false;
  std::optional<std::string> gpu;
  std::optional<std::string> branch;  // this and `last` narrow the history, never the verdicts
  std::optional<int> last;
  std::optional<std::string> commit_url;
  std::vector<std::string> arguments;  // those that the candidate's run was given
  gate_policy policy;
};

// Everything that the HTML page shows.
report_page gather_report(const project& here, const page_request& request);

}  // namespace perfcheck
