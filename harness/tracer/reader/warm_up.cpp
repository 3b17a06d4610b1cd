#include "harness/tracer/reader/warm_up.hpp"

#include <algorithm>

namespace perfcheck {
namespace {

constexpr std::size_t passes_of_a_loop = 3;
constexpr std::size_t passes_for_each_early_one = 10;

using first_launches = std::map<const kernel_names*, std::size_t>;  // each kernel's first event

// The work outside all ranges that comes just before a range's first pass. It is a rehearsal if it
// has every kernel of that range.
class lead_in {
 public:
  lead_in(first_launches kernels, std::size_t end)
      : kernels_(std::move(kernels)), start_(end), end_(end) {}

  void compare_with(const gpu_work& work_of_range) {
    if (work_of_range.kernel == nullptr) return;
    const auto launch = kernels_.find(work_of_range.kernel);
    lacks_a_kernel_ |= launch == kernels_.end();
    if (launch != kernels_.end()) start_ = std::min(start_, launch->second);
  }

  bool is_rehearsal() const { return !lacks_a_kernel_ && start_ < end_; }
  std::size_t start() const { return start_; }
  std::size_t end() const { return end_; }

 private:
  first_launches kernels_;
  std::size_t start_;
  std::size_t end_;
  bool lacks_a_kernel_ = false;
};

bool is_programs_own(const range_pass* pass) { return pass->is_programs_own; }

}  // namespace

warm_up::warm_up(const std::filesystem::path& file,
                 const std::vector<std::string>& range_patterns) {
  open_ranges ranges{range_patterns};
  std::map<std::string, lead_in> lead_ins;
  first_launches unranged;
  std::size_t events = 0;
  read_trace_file(file, [&](const host_event& event) {
    const std::size_t number = events++;
    ranges.follow(event);
    has_profiler_start_ |= event.kind == trace_format::line::profiler_start;
    if (!event.is_work_or_refusal()) return;
    const std::vector<const range_pass*> passes = ranges.passes_of_call(event);
    for (const range_pass* pass : passes) {
      if (!pass->is_programs_own) continue;
      lead_in& before = lead_ins.try_emplace(pass->name, unranged, number).first->second;
      for (const gpu_work& work : event.work) before.compare_with(work);
    }
    if (std::ranges::any_of(passes, is_programs_own)) return unranged.clear();
    for (const gpu_work& work : event.work) unranged.try_emplace(work.kernel, number);
  });
  for (const auto& [range, before] : lead_ins) {
    const std::size_t passes = ranges.pass_counts().at(range);
    if (passes < passes_of_a_loop) continue;
    loops_[range] = {passes, std::max<std::size_t>(1, passes / passes_for_each_early_one)};
    if (before.is_rehearsal()) rehearsal_starts_.emplace(before.end(), before.start());
  }
}

const range_pass* warm_up::outermost_loop(std::span<const range_pass* const> passes) const {
  const range_pass* found = nullptr;
  for (const range_pass* pass : passes) {
    if ((found == nullptr || pass->id < found->id) && loops_.contains(pass->name)) found = pass;
  }
  return found;
}

bool warm_up::holds(std::size_t event, std::span<const range_pass* const> passes) const {
  if (const range_pass* pass = outermost_loop(passes))
    return pass->number < loops_.at(pass->name).early_passes;
  const auto rehearsal = rehearsal_starts_.upper_bound(event);
  return rehearsal != rehearsal_starts_.end() && event >= rehearsal->second;
}

stand_in warm_up::stand_in_for(std::span<const range_pass* const> passes) const {
  const range_pass* pass = outermost_loop(passes);
  if (pass == nullptr || has_profiler_start_) return {};
  const auto [count, early] = loops_.at(pass->name);
  return {static_cast<double>(early) / static_cast<double>(count - early), pass->id};
}

}  // namespace perfcheck
