#include "harness/tracer/reader/trace_footprints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "baselines/record/case_plan.hpp"
#include "harness/tracer/reader/case_memory.hpp"
#include "harness/tracer/reader/footprint_tally.hpp"
#include "harness/tracer/reader/measured_work.hpp"
#include "harness/tracer/reader/trace_cases.hpp"

namespace perfcheck {
namespace {

constexpr std::string_view harness_domain = "perfcheck@";

// Memory is the process's: a range's peak includes what was there before it.
class command_tally : public work_observer {
 public:
  void on_call(const host_event& call, bool counts, std::span<const range_pass* const> passes,
               const stand_in& early) override {
    std::int64_t peak = live_bytes_;
    for (const memory_change& change : call.memory) {
      const std::int64_t bytes = change.is_release ? 0 : change.bytes;
      live_bytes_ += bytes - std::exchange(blocks_[change.address], bytes);
      peak = std::max(peak, live_bytes_);
    }
    whole.reach_memory(peak);
    if (!counts) return;
    whole.add_waits_and_allocations(call, 1 + early.extra_share);
    for (const range_pass* pass : passes) {
      ranges[pass->name].add_waits_and_allocations(call, 1 + early.extra_share_in(*pass));
      ranges[pass->name].reach_memory(peak);
    }
  }

  void on_work(const gpu_work& work, std::span<const range_pass* const> passes,
               const stand_in& early) override {
    whole.add_work(work, 1 + early.extra_share);
    for (const range_pass* pass : passes) {
      footprint_tally& range = ranges[pass->name];
      range.add_work(work, 1 + early.extra_share_in(*pass));
      range.reach_memory(live_bytes_);
      counted_passes_.insert(pass->id);
    }
  }

  void on_pass_end(const range_pass& pass, const stretch& /*took*/) override {
    if (counted_passes_.erase(pass.id) > 0) ranges[pass.name].end_call();
  }

  void on_process_end(const stretch& /*took*/) override {
    blocks_.clear();
    live_bytes_ = 0;
  }

  footprint_tally whole;
  std::map<std::string, footprint_tally> ranges;

 private:
  std::set<std::size_t> counted_passes_;
  std::unordered_map<std::int64_t, std::int64_t> blocks_;  // their sizes, by address
  std::int64_t live_bytes_ = 0;
};

void add_event(footprint_tally& tally, const host_event& event) {
  tally.add_waits_and_allocations(event);
  for (const gpu_work& work : event.work) tally.add_work(work);
}

struct traced_case {
  std::string name;
  footprint_tally tally;
  std::int64_t refusal = 0;
};

// The harness's outer ranges are the cases, and the next level their phases. All threads count.
class plan_follower {
 public:
  plan_follower(std::vector<traced_case>& cases, bool only_as_alone)
      : cases_(cases), only_as_alone_(only_as_alone) {}

  void follow(const host_event& event) {
    using trace_format::line;
    if (is_spoilt_) return;
    if (event.kind == line::push && event.name.starts_with(harness_domain)) {
      domain_ = event.domain;
      open_range(std::string_view{event.name}.substr(harness_domain.size()));
    } else if (event.kind == line::pop && event.domain == domain_ && depth_ > 0) {
      close_range();
    } else {
      take_call(event);
    }
  }

 private:
  void open_range(std::string_view name) {
    if (++depth_ == 1) {
      memory_.begin_case();
      current_.name = name;
    }
    is_in_call_ = depth_ == 2 && name == footprint_range;
    memory_.set_in_call(is_in_call_);
  }

  void close_range() {
    if (std::exchange(is_in_call_, false)) current_.tally.end_call();
    memory_.set_in_call(false);
    if (--depth_ > 0) return;
    const case_memory::summary used = memory_.end_case();
    current_.tally.reach_memory(used.peak_bytes);
    if (used.is_as_alone || !only_as_alone_) cases_.push_back(std::exchange(current_, {}));
    is_spoilt_ = used.spoils_later && only_as_alone_;
  }

  void take_call(const host_event& call) {
    for (const memory_change& change : call.memory) memory_.follow(change);
    if (!is_in_call_) return;
    if (call.refusal != 0) current_.refusal = call.refusal;
    add_event(current_.tally, call);
  }

  std::vector<traced_case>& cases_;
  bool only_as_alone_;
  traced_case current_;
  case_memory memory_;
  std::int64_t domain_ = -1;
  int depth_ = 0;
  bool is_in_call_ = false;
  bool is_spoilt_ = false;
};

planned_footprint footprint_of(const traced_case& traced, const loaded_code& code) {
  if (traced.refusal != 0)
    return {.failure = fmt::format("CUDA refused a launch with error {}", traced.refusal)};
  if (!traced.tally.has_calls())
    return {.failure =
                "it did not call its callable, or must be rebuilt with this release's library"};
  return {traced.tally.for_one_call(code)};
}

std::vector<planned_footprint> footprints_in(const trace_folders& folders, bool only_as_alone) {
  std::vector<traced_case> cases;
  for (const auto& file : std::filesystem::directory_iterator{folders.traces}) {
    plan_follower follower{cases, only_as_alone};
    read_trace_file(file, [&](const host_event& event) { follower.follow(event); });
  }
  std::set<std::string> symbols;
  for (const traced_case& each : cases) each.tally.add_symbols_to(symbols);
  const loaded_code code{folders.cubins, symbols};
  std::vector<planned_footprint> footprints;
  footprints.reserve(cases.size());
  for (const traced_case& each : cases)
    footprints.emplace_back(footprint_of(each, code)).name = each.name;
  return footprints;
}

std::vector<case_footprint> without_counters(std::vector<footprint_tally> calls,
                                             const trace_folders& folders) {
  std::set<std::string> symbols;
  for (const footprint_tally& each : calls) each.add_symbols_to(symbols);
  const loaded_code code{folders.cubins, symbols};
  std::vector<case_footprint> footprints;
  for (footprint_tally& each : calls) {
    each.end_call();
    case_footprint found = each.for_one_call(code);
    // One wait is the tool's own, for the end of the call.
    footprints.push_back({.kernels = std::move(found.kernels),
                          .copies = std::move(found.copies),
                          .syncs = std::max(0.0, found.syncs - 1)});
  }
  return footprints;
}

}  // namespace

std::map<std::string, case_footprint> footprints_of_command(const trace_folders& folders,
                                                            const command_reading& reading) {
  command_tally tally;
  follow_measured_work(folders.traces, reading.trace, tally);
  tally.whole.end_call();
  std::set<std::string> symbols;
  tally.whole.add_symbols_to(symbols);
  const loaded_code code{folders.cubins, symbols};

  const traced_cases found = cases_of_trace(folders.traces, reading);
  std::map<std::string, case_footprint> footprints{{reading.name, tally.whole.for_one_call(code)}};
  if (found.sum_of_kernels)
    footprints[*found.sum_of_kernels] = {.kernels = footprints.at(reading.name).kernels};
  for (const auto& [name, range] : found.ranges)
    footprints[name] = tally.ranges.at(range).for_one_call(code);
  for (const auto& [name, shape] : found.kernels) {
    launched_kernel kernel = describe_launch(shape.kernel.symbol, shape.launch, code);
    kernel.launches = 1;
    footprints[name] = {
        .kernels = {kernel},
        .place = std::ranges::find(found.cases, name, &case_result::name)->footprint->place};
  }
  return footprints;
}

std::vector<planned_footprint> footprints_of_plan(const trace_folders& folders) {
  return footprints_in(folders, true);
}

std::map<std::string, planned_footprint> footprints_by_name(const trace_folders& folders) {
  std::map<std::string, planned_footprint> by_name;
  for (const planned_footprint& each : footprints_in(folders, false)) by_name[each.name] = each;
  return by_name;
}

std::vector<case_footprint> footprints_of_marked_calls(const trace_folders& folders) {
  std::vector<footprint_tally> calls;
  for (const auto& file : std::filesystem::directory_iterator{folders.traces}) {
    bool is_marked = false;
    read_trace_file(file, [&](const host_event& event) {
      using trace_format::line;
      if (event.kind == line::profiler_start) calls.emplace_back();
      is_marked =
          event.kind == line::profiler_start || (is_marked && event.kind != line::profiler_stop);
      if (is_marked) add_event(calls.back(), event);
    });
  }
  return without_counters(std::move(calls), folders);
}

std::optional<case_footprint> footprint_of_process(const trace_folders& folders) {
  footprint_tally whole;
  for (const auto& file : std::filesystem::directory_iterator{folders.traces})
    read_trace_file(file, [&](const host_event& event) { add_event(whole, event); });
  case_footprint found = without_counters({whole}, folders).front();
  if (found.kernels.empty() && found.copies.empty()) return std::nullopt;
  return found;
}

}  // namespace perfcheck
