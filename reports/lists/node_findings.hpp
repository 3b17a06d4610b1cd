#pragma once

#include <string>
#include <vector>

#include "baselines/model/node_finding.hpp"
#include "reports/text/terminal_style.hpp"

namespace perfcheck {

// `worst` is the worst of the findings' states.
std::string render_findings_table(const std::vector<node_finding>& findings, fitness worst,
                                  const terminal_style& style);
std::string render_findings_json(const std::vector<node_finding>& findings, fitness worst);

}  // namespace perfcheck
