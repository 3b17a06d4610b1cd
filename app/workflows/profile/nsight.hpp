#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "baselines/model/profile.hpp"
#include "support/process.hpp"

// Runs the Nsight tools, and reads what they print.
namespace perfcheck {

struct capture_scope {
  bool on_host = false;
  bool is_whole_program = false;     // else the measuring phase of a perfcheck case
  std::vector<std::string> kernels;  // the symbols of those of a whole program that ncu replays
};

// Nsight Systems ("nsys") or Nsight Compute ("ncu").
class nsight_tool {
 public:
  // A report records the environment, so the tool gets only what CUDA programs need, and the
  // variables named in `passed_variables`.
  nsight_tool(const std::string& name, std::vector<std::string> passed_variables);

  void require() const;  // throws, with what to install, if the tool is not there
  bool is_systems() const { return name_ == "nsys"; }

  // Runs `benchmark` under the tool, and returns the report, which it leaves in `folder`.
  std::filesystem::path capture(process_request benchmark, const capture_scope& scope,
                                const std::filesystem::path& folder) const;

  // What Nsight Compute has to say about one of its reports.
  std::string summary_of(const std::filesystem::path& report) const;
  std::string raw_page_of(const std::filesystem::path& report) const;  // for `read_ncu_counters`

 private:
  std::string print_report(const std::filesystem::path& report, std::vector<std::string> how) const;
  process_result run(std::vector<std::string> arguments, process_request request) const;

  std::string name_;
  std::filesystem::path program_;
  std::vector<std::string> passed_variables_;
};

// Picks the counters that explain most slowdowns from Nsight Compute's raw page, printed as CSV
// with base units and mangled names. Throws if the text is no such page.
std::vector<counted_kernel> read_ncu_counters(std::string_view csv);

}  // namespace perfcheck
