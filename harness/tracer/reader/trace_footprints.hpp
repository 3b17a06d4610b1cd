#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "baselines/model/command_reading.hpp"
#include "baselines/model/footprint.hpp"

// Footprints from traces, for each kind of program.
namespace perfcheck {

// Where a traced process writes.
struct trace_folders {
  std::filesystem::path traces;
  std::filesystem::path cubins;
};

// Of a traced command, by the names of its cases. Throws as `cases_of_trace` does.
std::map<std::string, case_footprint> footprints_of_command(const trace_folders& folders,
                                                            const command_reading& reading);

struct planned_footprint {
  std::optional<case_footprint> footprint;
  std::string failure;  // why there is none
  std::string name;
};

// Of the cases that a program which links perfcheck has run, in their order. The list ends before
// the first to which the memory of earlier ones may have made a difference. Throws if the trace
// cannot be trusted.
std::vector<planned_footprint> footprints_of_plan(const trace_folders& folders);
// Of all the cases, for a program that cannot run one without those before it.
std::map<std::string, planned_footprint> footprints_by_name(const trace_folders& folders);

// Of another tool that calls each case once; its marks are cudaProfilerStart and Stop. These have
// no counters, as a first call may do more than later ones.
std::vector<case_footprint> footprints_of_marked_calls(const trace_folders& folders);
std::optional<case_footprint> footprint_of_process(const trace_folders& folders);  // if it has work

}  // namespace perfcheck
