#include "app/workflows/profile/stack_frames.hpp"

#include <algorithm>
#include <map>

namespace perfcheck {

// The nearest register count tells which architecture ran; a trace shows at least 16.
void add_stack_frames(std::vector<traced_sample>& samples,
                      const std::vector<compiled_kernel>& kernels) {
  std::multimap<std::string, kernel_resources> compiled;
  for (const compiled_kernel& each : kernels) compiled.emplace(each.names.symbol, each.resources);
  for (traced_sample& sample : samples) {
    for (traced_operation& each : sample.operations) {
      const auto [first, last] = compiled.equal_range(each.symbol);
      const auto nearest = std::ranges::min_element(first, last, {}, [&](const auto& version) {
        return std::abs(version.second.registers - each.launch.registers);
      });
      if (nearest == last) continue;
      each.launch.local_bytes = std::max(each.launch.local_bytes, nearest->second.local_bytes);
    }
  }
}

}  // namespace perfcheck
