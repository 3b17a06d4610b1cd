#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "support/process.hpp"

namespace perfcheck {

// Nsight Systems ("nsys") or Nsight Compute ("ncu").
class nsight_tool {
 public:
  // Throws, with what to install, if the tool is not there. A report records the environment, so
  // the tool gets only what CUDA programs need, and the variables named in `passed_variables`.
  nsight_tool(const std::string& name, std::vector<std::string> passed_variables);

  bool is_systems() const { return name_ == "nsys"; }

  // Runs `benchmark` under the tool, capturing its measuring phase, and returns the report, which
  // it leaves in `folder`. Nsight Systems leaves its export beside it, ending in .sqlite.
  std::filesystem::path capture(process_request benchmark, bool on_host,
                                const std::filesystem::path& folder) const;

  // What Nsight Compute has to say about one of its reports.
  std::string summary_of(const std::filesystem::path& report) const;

 private:
  process_result run(std::vector<std::string> arguments, process_request request) const;

  std::string name_;
  std::filesystem::path program_;
  std::vector<std::string> passed_variables_;
};

}  // namespace perfcheck
