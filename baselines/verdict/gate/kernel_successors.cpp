#include "baselines/verdict/gate/kernel_successors.hpp"

#include <map>
#include <optional>
#include <tuple>

namespace perfcheck {
namespace {

// Two single runs give no margin. This is beyond the noise of a kernel, and of its card.
constexpr double clear_slowdown = 0.1;

// Command, kernel, grid, block and shared memory. Registers may change with the code.
using launch_key = std::tuple<std::string, std::string, launch_extent, launch_extent, std::int64_t>;

std::optional<launch_key> launch_of(const case_verdict& row, const case_footprint* footprint) {
  if (!row.method.is_of_a_kernel() || footprint == nullptr || footprint->kernels.size() != 1)
    return std::nullopt;
  const launched_kernel& kernel = footprint->kernels.front();
  return launch_key{row.name.substr(0, row.name.rfind("/kernel/")), kernel.name, kernel.launch.grid,
                    kernel.launch.block, kernel.launch.shared_bytes};
}

}  // namespace

void hold_slower_successors(std::vector<case_verdict>& rows) {
  std::multimap<launch_key, const case_verdict*> added;
  for (const case_verdict& row : rows) {
    if (row.verdict != verdict_kind::added) continue;
    if (const auto key = launch_of(row, row.candidate_footprint.get())) added.emplace(*key, &row);
  }
  for (case_verdict& row : rows) {
    if (row.reason.code != reason_code::kernel_gone) continue;
    const auto key = launch_of(row, row.baseline_footprint.get());
    if (!key || added.count(*key) != 1) continue;
    const case_verdict& successor = *added.find(*key)->second;
    const double slowdown = *successor.candidate_value / *row.baseline_value - 1;
    if (slowdown < clear_slowdown) continue;
    row.verdict = verdict_kind::inconclusive;
    row.blocks_pass = true;
    row.reason = {.code = reason_code::slower_successor,
                  .likely_new_name = successor.name,
                  .successors_slowdown = slowdown};
  }
}

}  // namespace perfcheck
