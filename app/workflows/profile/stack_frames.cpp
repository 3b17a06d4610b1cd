#include "app/workflows/profile/stack_frames.hpp"

#include <algorithm>
#include <map>

#include "baselines/kernel_code/extraction.hpp"
#include "baselines/kernel_code/kernel_names.hpp"
#include "baselines/kernel_code/loaded_code.hpp"

namespace perfcheck {
namespace {

template <class FindFrame>
void add_frames(std::vector<traced_sample>& samples, FindFrame frame_bytes_of) {
  std::map<std::pair<std::string, std::int64_t>, std::int64_t> frame_bytes;
  for (traced_sample& sample : samples) {
    for (traced_operation& each : sample.operations) {
      const auto [frame, is_new] = frame_bytes.try_emplace({each.symbol, each.launch.registers});
      if (is_new) frame->second = frame_bytes_of(each.symbol, each.launch.registers);
      each.launch.local_bytes = std::max(each.launch.local_bytes, frame->second);
    }
  }
}

}  // namespace

void add_stack_frames(std::vector<traced_sample>& samples, const case_footprint& footprint) {
  add_frames(samples, [&](const std::string& symbol, std::int64_t registers) {
    const std::string name = names_of_kernel(symbol).instance;
    const auto found = std::ranges::find_if(footprint.kernels, [&](const launched_kernel& each) {
      return each.name == name && each.launch.registers == registers;
    });
    return found == footprint.kernels.end() ? 0 : found->launch.local_bytes;
  });
}

void add_stack_frames(std::vector<traced_sample>& samples, std::vector<compiled_kernel> built,
                      int architecture) {
  // A card runs only the machine code of its own generation.
  std::erase_if(built, [&](const compiled_kernel& each) {
    return architecture_number(each.arch) / 10 != architecture / 10;
  });
  const loaded_code code{built};
  add_frames(samples, [&](const std::string& symbol, std::int64_t registers) {
    return code.kernel_that_ran(symbol, registers).resources.local_bytes;
  });
}

}  // namespace perfcheck
