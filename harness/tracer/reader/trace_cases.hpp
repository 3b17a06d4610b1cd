#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "baselines/kernel_code/kernel_names.hpp"
#include "baselines/model/case_result.hpp"
#include "baselines/model/command_reading.hpp"
#include "baselines/model/profile.hpp"

// The cases of a traced program, and their names: itself, its ranges and its kernels.
namespace perfcheck {

// One kernel as it was launched in one shape.
struct kernel_shape {
  kernel_names kernel;
  kernel_launch launch;
};

// A distinct name for each of `shapes`, as short as the others allow.
std::vector<std::string> kernel_case_names(const std::vector<kernel_shape>& shapes);

struct traced_cases {
  std::vector<case_result> cases;  // one round of the program, then of each range and kernel
  std::map<std::string, std::string> ranges;    // by the names of their cases
  std::map<std::string, kernel_shape> kernels;  // likewise
  std::optional<std::string> sum_of_kernels;    // its case, if the program launches any
  std::vector<std::string> notes;
  bool marks_its_warm_up = false;
};

// From the traces of a program's processes. Throws as `follow_measured_work` does.
traced_cases cases_of_trace(const std::filesystem::path& folder, const command_reading& reading);

// With only some of its kernels, a program's waiting means nothing.
inline bool has_elapsed(const trace_settings& picks) { return picks.kernels.empty(); }

// Rests destroy a program's timeline, so its cases get their `elapsed` from a run without them.
void take_elapsed(std::vector<case_result>& rested, const std::vector<case_result>& timeline);

}  // namespace perfcheck
