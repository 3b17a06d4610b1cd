#include "harness/runner/gpu_platform.hpp"

#include <unistd.h>

namespace perfcheck {

gpu_platform read_gpu_platform() {
  // A container may have been given either without the other.
  constexpr const char* jetson_release = "/etc/nv_tegra_release";
  constexpr const char* jetson_memory = "/dev/nvmap";
  const bool has_memory = access(jetson_memory, F_OK) == 0;
  return {.is_jetson = has_memory || access(jetson_release, F_OK) == 0,
          .is_denied_jetson_gpu = has_memory && access(jetson_memory, R_OK) != 0,
          .confidential = read_confidential_computing()};
}

std::string advice_on(driver_fault fault, const gpu_platform& platform) {
  if (platform.confidential == confidential_computing::not_ready) {
    return "; under confidential computing, a GPU takes no work until it is attested and set ready "
           "(`nvidia-smi conf-compute -srs 1`)";
  }
  if (!platform.is_jetson) return "";
  if (fault == driver_fault::no_nvml) return "; on Jetson, NVML comes with JetPack 6 and later";
  if (fault == driver_fault::refused_call && platform.is_denied_jetson_gpu)
    return "; on Jetson, this user must be in the groups `video` and `render`";
  return "; on Jetson, the driver comes with JetPack, and a container needs `--runtime nvidia`";
}

std::optional<std::string> doubt_about_times(const gpu_platform& platform) {
  if (platform.confidential == confidential_computing::off) return std::nullopt;
  return "confidential computing is on, which makes the times of CUDA events unreliable and may "
         "forbid traces and footprints; measure on a GPU that has it off";
}

std::vector<node_finding> platform_findings(const gpu_platform& platform) {
  std::vector<node_finding> found;
  if (const auto doubt = doubt_about_times(platform))
    found.push_back({"platform", fitness::note, *doubt});
  if (platform.is_jetson) {
    found.push_back({"platform", fitness::note,
                     "a Jetson's clocks follow its load, and NVML tells little of it. Keep one "
                     "power mode (`nvpmodel -q`), fix the clocks with `sudo jetson_clocks`, and "
                     "look for heat and other work with `tegrastats`"});
  }
  return found;
}

}  // namespace perfcheck
