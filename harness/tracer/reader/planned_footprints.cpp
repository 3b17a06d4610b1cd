#include <fmt/format.h>

#include "baselines/record/case_plan.hpp"
#include "harness/tracer/reader/case_memory.hpp"
#include "harness/tracer/reader/footprint_tally.hpp"
#include "harness/tracer/reader/trace_footprints.hpp"

namespace perfcheck {
namespace {

constexpr std::string_view harness_domain = "perfcheck@";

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
    current_.tally.add_waits_and_allocations(call);
    for (const gpu_work& work : call.work) current_.tally.add_work(work);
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
                "it did not call its workload, or must be rebuilt with this release's library"};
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

}  // namespace

std::vector<planned_footprint> footprints_of_plan(const trace_folders& folders) {
  return footprints_in(folders, true);
}

std::map<std::string, planned_footprint> footprints_by_name(const trace_folders& folders) {
  std::map<std::string, planned_footprint> by_name;
  for (const planned_footprint& each : footprints_in(folders, false)) by_name[each.name] = each;
  return by_name;
}

}  // namespace perfcheck
