#pragma once

#include <vector>

#include "baselines/model/profile.hpp"

// What differs between two profiles of a case: their operations, gaps and kernels' counters.
namespace perfcheck {

// Boils a trace down to one call of the workload. A sample holds `batch` calls.
case_profile summarize_trace(const std::vector<traced_sample>& samples, int batch);

std::vector<operation_change> changed_operations(const case_profile& baseline,
                                                 const case_profile& candidate);

bool gaps_differ(const case_profile& baseline, const case_profile& candidate);
bool spans_differ(const case_profile& baseline, const case_profile& candidate);
// Whatever the noise: both times are printed, and a reader sees them differ.
bool calls_differ(const case_profile& baseline, const case_profile& candidate);

// The kernel that lost the most time comes first, and under each, the counter that moved most.
std::vector<counter_change> changed_counters(const std::vector<counted_kernel>& baseline,
                                             const std::vector<counted_kernel>& candidate);

}  // namespace perfcheck
