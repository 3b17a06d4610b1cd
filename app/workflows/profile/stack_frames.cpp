#include "app/workflows/profile/stack_frames.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "baselines/kernel_code/kernel_names.hpp"
#include "baselines/kernel_code/loaded_code.hpp"
#include "harness/binary/device_code.hpp"

namespace perfcheck {

missing_stack_frames::missing_stack_frames(std::vector<traced_sample>& samples) {
  for (traced_sample& sample : samples) {
    for (traced_operation& each : sample.operations) {
      if (each.kind == operation_kind::kernel)
        launches_[{each.symbol, each.launch.registers}].push_back(&each);
    }
  }
}

template <class FindFrame>
void missing_stack_frames::fill(FindFrame frame_bytes_of) {
  std::erase_if(launches_, [&](const auto& entry) {
    const auto& [kernel, operations] = entry;
    const std::optional<std::int64_t> bytes = frame_bytes_of(kernel.first, kernel.second);
    if (!bytes) return false;
    for (traced_operation* each : operations)
      each->launch.local_bytes = std::max(each->launch.local_bytes, *bytes);
    return true;
  });
}

void missing_stack_frames::fill_from(const case_footprint& footprint) {
  fill([&](const std::string& symbol, std::int64_t registers) {
    // Its names have no namespaces or parameters, so several kernels may fit.
    const std::string name = names_of_kernel(symbol).instance;
    std::set<std::int64_t> frames;
    for (const launched_kernel& each : footprint.kernels) {
      if (each.name == name && each.launch.registers == registers && !each.code_hash.empty())
        frames.insert(each.launch.local_bytes);
    }
    return frames.size() == 1 ? std::optional{*frames.begin()} : std::nullopt;
  });
}

void missing_stack_frames::fill_from(std::vector<compiled_kernel> built, int architecture) {
  std::erase_if(built, [&](const compiled_kernel& each) {
    return !machine_code_runs_on(target_named(each.arch), architecture);
  });
  const loaded_code code{std::move(built)};
  fill([&](const std::string& symbol, std::int64_t registers) {
    const compiled_kernel found = code.kernel_that_ran(symbol, registers);
    return found.arch.empty() ? std::nullopt : std::optional{found.resources.local_bytes};
  });
}

}  // namespace perfcheck
