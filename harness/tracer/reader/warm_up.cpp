#include "harness/tracer/reader/warm_up.hpp"

#include <algorithm>
#include <set>

namespace perfcheck {
namespace {

constexpr std::size_t passes_of_a_loop = 3;
constexpr std::size_t passes_for_each_early_one = 10;

// The events from the end of one pass to the first pass of another range.
struct lead_in {
  std::size_t start = 0;
  std::size_t end = 0;
  std::set<const kernel_names*> kernels;
  bool is_rehearsal = false;  // that range goes on to launch one of its kernels
};

}  // namespace

warm_up::warm_up(const std::filesystem::path& file,
                 const std::vector<std::string>& range_patterns) {
  open_ranges ranges{range_patterns};
  std::map<std::string, lead_in> lead_ins;
  lead_in current;
  read_trace_file(file, [&](const host_event& event) {
    const std::size_t number = current.end++;
    if (ranges.follow(event)) current = {current.end, current.end};
    has_profiler_start_ |= event.kind == trace_format::line::profiler_start;
    if (!event.is_work_or_refusal()) return;
    for (const range_pass* pass : ranges.passes_of_call(event.owner)) {
      const auto [entry, is_new] = lead_ins.try_emplace(pass->name, current);
      lead_in& before = entry->second;
      if (is_new) before.end = number;
      for (const gpu_work& work : event.work)
        before.is_rehearsal |= before.kernels.contains(work.kernel);
    }
    for (const gpu_work& work : event.work) {
      if (work.kernel != nullptr) current.kernels.insert(work.kernel);
    }
  });
  pass_counts_ = ranges.pass_counts();
  for (const auto& [range, before] : lead_ins) {
    if (before.is_rehearsal && early_passes(range) > 0)
      rehearsal_starts_[before.end] = before.start;
  }
}

std::size_t warm_up::early_passes(const std::string& range) const {
  const std::size_t passes = pass_counts_.at(range);
  return passes < passes_of_a_loop ? 0
                                   : std::max<std::size_t>(1, passes / passes_for_each_early_one);
}

bool warm_up::holds(std::size_t event, std::span<const range_pass* const> passes) const {
  const auto rehearsal = rehearsal_starts_.upper_bound(event);
  return (rehearsal != rehearsal_starts_.end() && event >= rehearsal->second) ||
         std::ranges::any_of(passes, [&](const range_pass* pass) {
           return pass->number < early_passes(pass->name);
         });
}

}  // namespace perfcheck
