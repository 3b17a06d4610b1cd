#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/workflows/paired/builds/requested_sides.hpp"
#include "baselines/model/profile.hpp"

namespace perfcheck {

struct profile_request {
  std::string case_name;
  baseline_request baseline;
  std::optional<std::string> candidate;  // the working tree by default
  measure_request measure;
  std::vector<std::string> common_libraries;
  std::string tool = "nsys";
  std::optional<int> samples;
  std::optional<std::string> output_folder;
  std::vector<std::string> passed_variables;
};

// Runs one case under the tool, on one side or both, and leaves the tool's reports in the output
// folder. The runs are stored as profiled.
profile_result profile_case(const project& here, const profile_request& request);

}  // namespace perfcheck
