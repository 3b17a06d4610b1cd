#pragma once

#include <string>
#include <vector>

#include "baselines/model/backtest.hpp"
#include "reports/text/terminal_style.hpp"

namespace perfcheck {

std::string render_backtest_table(const std::vector<platform_backtest>& platforms,
                                  const terminal_style& style);
std::string render_backtest_json(const std::vector<platform_backtest>& platforms);

}  // namespace perfcheck
