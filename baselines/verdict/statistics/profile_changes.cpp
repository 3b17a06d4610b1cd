#include "baselines/verdict/statistics/profile_changes.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "baselines/kernel_identity/kernel_identity.hpp"
#include "baselines/model/case_result.hpp"
#include "baselines/record/summaries.hpp"

namespace perfcheck {
namespace {

profiled_time time_of_one_call(const std::vector<double>& samples_ns, int batch) {
  const sample_summary summary = summarize(samples_ns);
  return {summary.iqm_ns / batch, summary.standard_error_ns / batch};
}

struct sample_timeline {
  std::int64_t span_ns = 0;
  std::int64_t idle_ns = 0;
};

// Operations of several streams overlap, so only time that none of them covers is idle.
sample_timeline timeline_of(const traced_sample& sample) {
  std::multimap<std::int64_t, std::int64_t> ends_by_start;
  for (const auto& each : sample.operations) ends_by_start.emplace(each.start_ns, each.end_ns);
  if (ends_by_start.empty()) return {};
  const std::int64_t first = ends_by_start.begin()->first;
  std::int64_t covered_until = first;
  std::int64_t idle_ns = 0;
  for (const auto& [start, end] : ends_by_start) {
    idle_ns += std::max<std::int64_t>(0, start - covered_until);
    covered_until = std::max(covered_until, end);
  }
  return {covered_until - first, idle_ns};
}

void count_launch(profiled_operation& total, const traced_operation& traced) {
  total.kind = traced.kind;
  total.name = traced.name;
  total.signature = traced.signature;
  total.launches += 1;
  total.bytes += static_cast<double>(traced.bytes);
  if (traced.kind != operation_kind::kernel) return;
  total.grids.insert(traced.launch.grid);
  total.blocks.insert(traced.launch.block);
  total.registers = std::max(total.registers, traced.launch.registers);
  total.shared_bytes = std::max(total.shared_bytes, traced.launch.shared_bytes);
  total.local_bytes = std::max(total.local_bytes, traced.launch.local_bytes);
}

// Each side is one process, and processes differ by about `fraction` whatever their samples say.
bool times_differ(const profiled_time& one, const profiled_time& other, double fraction,
                  double floor_ns) {
  return std::abs(one.ns - other.ns) >
         std::max({fraction * one.ns, floor_ns,
                   4 * std::hypot(one.standard_error_ns, other.standard_error_ns)});
}

std::vector<profile_quantity> differing_quantities(const profiled_operation& before,
                                                   const profiled_operation& after) {
  const bool is_kernel = before.kind == operation_kind::kernel;
  const std::array differs{times_differ(before.time, after.time, is_kernel ? 0.01 : 0.1, 200),
                           before.launches != after.launches,
                           before.grids != after.grids,
                           before.blocks != after.blocks,
                           before.registers != after.registers,
                           before.shared_bytes != after.shared_bytes,
                           before.local_bytes != after.local_bytes,
                           before.bytes != after.bytes};
  static_assert(differs.size() == names_of(profile_quantity{}).size());
  std::vector<profile_quantity> quantities;
  for (std::size_t i = 0; i < differs.size(); ++i) {
    if (differs[i]) quantities.push_back(static_cast<profile_quantity>(i));
  }
  return quantities;
}

// A profile lists a kernel that replaced another as new, with the other as gone.
std::vector<kernel_identity> identities_in(const case_profile& profile) {
  std::vector<kernel_identity> identities;
  identities.reserve(profile.operations.size());
  for (const profiled_operation& each : profile.operations) {
    identities.push_back({.scope = std::string{name_of(each.kind)},
                          .names = {"", each.name, each.signature, each.signature}});
  }
  return identities;
}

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

case_profile summarize_trace(const std::vector<traced_sample>& samples, int batch) {
  std::map<std::string, profiled_operation> totals;
  std::map<std::string, std::vector<double>> times_ns;
  std::vector<double> spans_ns;
  std::vector<double> gaps_ns;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    for (const traced_operation& traced : samples[i].operations) {
      count_launch(totals[traced.signature], traced);
      times_ns[traced.signature].resize(samples.size());
      times_ns[traced.signature][i] += static_cast<double>(traced.end_ns - traced.start_ns);
    }
    const sample_timeline timeline = timeline_of(samples[i]);
    spans_ns.push_back(static_cast<double>(timeline.span_ns));
    gaps_ns.push_back(static_cast<double>(timeline.idle_ns));
  }

  case_profile profile{.samples = static_cast<int>(samples.size()),
                       .span = time_of_one_call(spans_ns, batch),
                       .gaps = time_of_one_call(gaps_ns, batch)};
  for (auto& [signature, total] : totals) {
    total.time = time_of_one_call(times_ns[signature], batch);
    total.launches /= profile.samples * batch;
    total.bytes /= profile.samples * batch;
    profile.operations.push_back(std::move(total));
  }
  std::stable_sort(profile.operations.begin(), profile.operations.end(),
                   [](const auto& one, const auto& other) { return one.time.ns > other.time.ns; });
  return profile;
}

std::vector<operation_change> changed_operations(const case_profile& baseline,
                                                 const case_profile& candidate) {
  std::vector<operation_change> changes;
  for (const auto& [old, now] : match_kernels(identities_in(baseline), identities_in(candidate))) {
    operation_change& change = changes.emplace_back();
    if (old) change.baseline = baseline.operations[*old];
    if (now) change.candidate = candidate.operations[*now];
    if (old && now) change.quantities = differing_quantities(*change.baseline, *change.candidate);
  }
  std::erase_if(changes, [](const operation_change& each) {
    return each.baseline && each.candidate && each.quantities.empty();
  });
  std::stable_sort(changes.begin(), changes.end(), [](const auto& one, const auto& other) {
    return one.added_ns() > other.added_ns();
  });
  return changes;
}

bool gaps_differ(const case_profile& baseline, const case_profile& candidate) {
  return times_differ(baseline.gaps, candidate.gaps, 0.2, std::max(500.0, 0.01 * baseline.span.ns));
}

bool spans_differ(const case_profile& baseline, const case_profile& candidate) {
  return times_differ({baseline.span.ns}, {candidate.span.ns}, 0.01, 0);
}

bool calls_differ(const case_profile& baseline, const case_profile& candidate) {
  return times_differ({baseline.measured_ns}, {candidate.measured_ns}, 0.01, 0);
}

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
