#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/workflows/profile/nsight.hpp"
#include "app/workflows/profile/profile.hpp"
#include "harness/runner/profiled_case.hpp"

namespace perfcheck {

// Profiles the requested case, one side at a time.
class case_profiler {
 public:
  case_profiler(const project& here, const profile_request& request, device target);
  // Leaves the side with the one case.
  void choose_case(built_side& side, const char* role) const;

  struct subject {
    const built_side& side;
    const char* role;
    std::optional<case_footprint> footprint;
    std::vector<used_files> files;
  };

  // Runs the case once, untimed.
  subject look_at(const built_side& side, const char* role, std::vector<std::string>& notes) const;
  case_profile profile(const subject& profiled, std::vector<std::string>& notes) const;

 private:
  case_profile profile_command(const subject& profiled, std::vector<std::string>& notes) const;
  case_profile profile_own_case(const subject& profiled, std::vector<std::string>& notes) const;
  std::filesystem::path capture(const process_request& command, const capture_scope& scope,
                                const std::filesystem::path& folder, const char* role) const;
  std::filesystem::path keep_report(const std::filesystem::path& captured,
                                    const subject& profiled) const;
  case_result keep_result(const built_side& side, const profiled_case_settings& settings,
                          const std::filesystem::path& report) const;
  case_profile read_trace(const subject& profiled, const std::filesystem::path& exported, int batch,
                          std::vector<std::string>& notes) const;
  void add_spills(std::vector<traced_sample>& samples, const subject& profiled,
                  std::vector<std::string>& notes) const;

  const project& here_;
  const profile_request& request_;
  device target_;
  nsight_tool tool_;
  std::chrono::duration<double> timeout_;
};

}  // namespace perfcheck
