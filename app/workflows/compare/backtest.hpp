#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/project/project.hpp"
#include "baselines/model/backtest.hpp"
#include "baselines/store/database.hpp"

namespace perfcheck {

struct backtest_request {
  std::optional<std::string> branch;  // by default, the one with the most runs
  std::optional<std::string> gpu;
  gate_policy policy;
};

// One for each GPU model that has two nights or more.
std::vector<platform_backtest> backtest_gate(const project& here, const database& results,
                                             const backtest_request& request);

}  // namespace perfcheck
