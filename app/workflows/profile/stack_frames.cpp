#include "app/workflows/profile/stack_frames.hpp"

#include <algorithm>

#include "baselines/kernel_code/loaded_code.hpp"

namespace perfcheck {

void add_stack_frames(std::vector<traced_sample>& samples,
                      const std::vector<compiled_kernel>& kernels) {
  const loaded_code code{kernels};
  std::map<std::pair<std::string, std::int64_t>, std::int64_t> frame_bytes;
  for (traced_sample& sample : samples) {
    for (traced_operation& each : sample.operations) {
      const auto [frame, is_new] = frame_bytes.try_emplace({each.symbol, each.launch.registers});
      if (is_new)
        frame->second =
            code.kernel_that_ran(each.symbol, each.launch.registers).resources.local_bytes;
      each.launch.local_bytes = std::max(each.launch.local_bytes, frame->second);
    }
  }
}

}  // namespace perfcheck
