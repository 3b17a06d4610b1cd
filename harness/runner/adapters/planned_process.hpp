#pragma once

#include <string>
#include <vector>

#include "baselines/record/case_plan.hpp"
#include "harness/runner/adapters/program_adapter.hpp"
#include "harness/runner/waiting_room.hpp"
#include "support/process.hpp"

namespace perfcheck {

struct planned_case {
  std::string name;
  case_plan plan;
};

struct process_end {
  process_result process;
  std::string phase;  // of the first case still pending; empty if that had not begun
};

// Has one process of a program that links perfcheck follow the plan. Each case that it finishes
// goes to the round, and comes off `pending`.
process_end run_until_trouble(process_request request, const program_round& round,
                              std::vector<planned_case>& pending, waiting_room* room = nullptr);

// The failure of a case that the process did not finish.
case_result lost_case(const program_round& round, const planned_case& entry,
                      const process_end& end);

}  // namespace perfcheck
