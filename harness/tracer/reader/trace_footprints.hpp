#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "baselines/model/command_reading.hpp"
#include "baselines/model/footprint.hpp"

namespace perfcheck {

// Where a process that is traced for footprints writes.
struct footprint_folders {
  std::filesystem::path traces;
  std::filesystem::path cubins;
};

// Of a traced command, by the names of its cases. Throws as `cases_of_trace` does.
std::map<std::string, case_footprint> footprints_of_command(const footprint_folders& folders,
                                                            const command_reading& reading);

struct planned_footprint {
  std::optional<case_footprint> footprint;
  std::string failure;  // why there is none
  // It kept a block that counts as its own. A later case in the process might use that unseen.
  bool keeps_memory = false;
};

// One for each case that a program which links perfcheck has run, in their order. Throws if the
// trace cannot be trusted.
std::vector<planned_footprint> footprints_of_plan(const footprint_folders& folders);

}  // namespace perfcheck
