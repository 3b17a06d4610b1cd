#include "app/workflows/profile/stack_frames.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include "harness/runner/toolkit_programs.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

std::int64_t resource_named(std::string_view line, std::string_view label) {
  std::int64_t amount = 0;
  const std::size_t at = line.find(label);
  if (at != std::string_view::npos) {
    std::from_chars(line.data() + at + label.size(), line.data() + line.size(), amount);
  }
  return amount;
}

}  // namespace

// The listing has " Function SYMBOL:" and then "  REG:32 STACK:264 SHARED:0 LOCAL:0 ..." for each
// architecture. The nearest register count tells which of them ran; a trace shows at least 16.
void add_stack_frames(std::vector<traced_sample>& samples, std::string_view listing) {
  constexpr std::string_view heading = "Function ";
  std::multimap<std::string, kernel_launch> compiled;
  std::string symbol;
  for (const std::string& padded : split(listing, '\n')) {
    const std::string_view line = trim(padded);
    if (line.starts_with(heading)) {
      symbol = line.substr(heading.size(), line.size() - heading.size() - 1);
    } else if (line.starts_with("REG:")) {
      compiled.emplace(symbol, kernel_launch{.registers = resource_named(line, "REG:"),
                                             .local_bytes = resource_named(line, "STACK:") +
                                                            resource_named(line, "LOCAL:")});
    }
  }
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

bool add_stack_frames_of(std::vector<traced_sample>& samples,
                         const std::vector<std::filesystem::path>& binaries) {
  const auto cuobjdump = find_toolkit_program("cuobjdump");
  if (!cuobjdump) return false;
  for (const std::filesystem::path& binary : binaries) {
    // It fails on a file without device code, which has no frames to add.
    add_stack_frames(samples,
                     run_process({.arguments = {*cuobjdump, "--dump-resource-usage", binary}}).out);
  }
  return true;
}

}  // namespace perfcheck
