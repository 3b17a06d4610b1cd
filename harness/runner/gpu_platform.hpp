#pragma once

#include <optional>
#include <string>
#include <vector>

#include "baselines/model/node_finding.hpp"
#include "harness/runner/nvml.hpp"

namespace perfcheck {

// What sets this machine apart from one with an ordinary card and driver.
struct gpu_platform {
  bool is_jetson = false;
  bool is_denied_jetson_gpu = false;  // to this user
  confidential_computing confidential = confidential_computing::off;
};

gpu_platform read_gpu_platform();

enum class driver_fault { no_cuda_library, refused_call, no_nvml };

// What to do about it on this platform, to follow the cause: "; ...". Empty if nothing is known.
std::string advice_on(driver_fault fault, const gpu_platform& platform);

// Why any time that was taken on this platform is in doubt.
std::optional<std::string> doubt_about_times(const gpu_platform& platform);

// What the platform means for measuring on it.
std::vector<node_finding> platform_findings(const gpu_platform& platform);

}  // namespace perfcheck
