#include "baselines/verdict/statistics/counter_changes.hpp"

#include <algorithm>
#include <cmath>

namespace perfcheck {
namespace {

using counter_unit = hardware_counter::unit;

double total_of(const counted_kernel& kernel, counter_unit unit) {
  double total = 0;
  for (const hardware_counter& each : kernel.counters)
    total += each.measured_in == unit ? each.value : 0;
  return total;
}

// Added to both sides, so that a counter which is next to nothing cannot move most.
double negligible_amount(const counted_kernel& kernel, counter_unit unit) {
  switch (unit) {
    case counter_unit::percent: return 2;
    case counter_unit::nanoseconds: return 1e3;
    case counter_unit::bytes: return 1e6;
    case counter_unit::count: return 1 + 0.01 * total_of(kernel, unit);
    case counter_unit::cycles_per_instruction: return 0.1 + 0.1 * total_of(kernel, unit);
  }
  return 1;
}

struct kernel_changes {
  double added_ns = 0;
  std::vector<std::pair<double, counter_change>> by_size;
};

kernel_changes changes_of(const counted_kernel& baseline, const counted_kernel& candidate) {
  kernel_changes found{total_of(candidate, counter_unit::nanoseconds) -
                       total_of(baseline, counter_unit::nanoseconds)};
  for (const hardware_counter& now : candidate.counters) {
    const auto before = std::ranges::find(baseline.counters, now.name, &hardware_counter::name);
    if (before == baseline.counters.end()) continue;
    const double slack = std::max(negligible_amount(baseline, now.measured_in),
                                  negligible_amount(candidate, now.measured_in));
    const double size = std::abs(std::log((now.value + slack) / (before->value + slack)));
    // Counts repeat exactly. The rest come from one launch, and wander.
    if (size > (now.measured_in == counter_unit::count ? 0.01 : 0.1))
      found.by_size.push_back({size, {candidate.name, *before, now}});
  }
  std::ranges::stable_sort(found.by_size, {}, [](const auto& each) { return -each.first; });
  return found;
}

// By name, or else as the only one of its function on both sides, or as the only kernel.
const counted_kernel* counterpart_of(const counted_kernel& kernel,
                                     const std::vector<counted_kernel>& own,
                                     const std::vector<counted_kernel>& others) {
  const auto namesake = std::ranges::find(others, kernel.name, &counted_kernel::name);
  if (namesake != others.end()) return &*namesake;
  const auto instances_in = [&](const std::vector<counted_kernel>& side) {
    return std::ranges::count(side, kernel.function, &counted_kernel::function);
  };
  if (instances_in(own) == 1 && instances_in(others) == 1)
    return &*std::ranges::find(others, kernel.function, &counted_kernel::function);
  return own.size() == 1 && others.size() == 1 ? &others.front() : nullptr;
}

}  // namespace

std::vector<counter_change> changed_counters(const std::vector<counted_kernel>& baseline,
                                             const std::vector<counted_kernel>& candidate) {
  std::vector<kernel_changes> kernels;
  for (const counted_kernel& kernel : candidate) {
    if (const counted_kernel* before = counterpart_of(kernel, candidate, baseline))
      kernels.push_back(changes_of(*before, kernel));
  }
  std::ranges::stable_sort(kernels, std::greater{}, &kernel_changes::added_ns);
  std::vector<counter_change> changes;
  for (kernel_changes& kernel : kernels) {
    for (auto& [size, change] : kernel.by_size) changes.push_back(std::move(change));
  }
  return changes;
}

}  // namespace perfcheck
