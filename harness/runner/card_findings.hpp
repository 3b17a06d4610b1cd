#pragma once

#include <vector>

#include "baselines/model/node_finding.hpp"
#include "harness/runner/card_log.hpp"

namespace perfcheck {

// What NVML's answers about an idle card mean for measuring on it.
std::vector<node_finding> card_findings(const card_state& state, const card_settings& settings,
                                        const card_company& company);

}  // namespace perfcheck
