#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "baselines/model/card_report.hpp"
#include "baselines/model/run.hpp"
#include "baselines/record/case_plan.hpp"
#include "harness/runner/suite.hpp"

namespace perfcheck {

// What one executable's part of a round needs, and where its findings go. Names carry the prefix.
struct program_round {
  const suite_program& program;
  const device& target;
  double timeout_seconds;
  run_details& details;  // gets what the program says of its environment
  std::function<void(const std::string& name)> on_start;
  std::function<void()> on_tick;  // often, while a case runs
  std::function<void(const card_report&)> on_card;
  std::function<void(case_result)> on_result;
};

struct planned_case {
  std::string name;
  case_plan plan;
};

// Both give each case one result, whatever happens to the others.

void run_own_round(const program_round& round, std::vector<planned_case> pending);

// Another tool's listing may hold lines that are no cases. Those get no result.
void run_foreign_round(const program_round& round, const std::vector<suite_case>& cases);

}  // namespace perfcheck
