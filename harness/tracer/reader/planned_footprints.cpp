#include <fmt/format.h>

#include <algorithm>

#include "baselines/record/case_plan.hpp"
#include "harness/tracer/reader/footprint_tally.hpp"
#include "harness/tracer/reader/trace_footprints.hpp"

namespace perfcheck {
namespace {

// A library takes its workspace once, in whichever case comes first, so a smaller block that
// outlives its case is nobody's. cuBLAS takes 64 MiB on Hopper.
constexpr std::int64_t smallest_kept_block = std::int64_t{100} << 20;
constexpr std::string_view harness_domain = "perfcheck@";

// The blocks that one case has allocated.
class case_memory {
 public:
  void follow(const memory_change& change, bool is_in_call) {
    const auto known = live_.find(change.address);
    if (known != live_.end()) {
      blocks_[known->second].is_freed = true;
      steps_.push_back({known->second, true, is_in_call});
      live_.erase(known);
    }
    if (change.is_release) return;
    live_[change.address] = blocks_.size();
    steps_.push_back({blocks_.size(), false, is_in_call});
    blocks_.push_back({change.bytes, is_in_call});
  }

  void begin_call() { steps_.push_back({.is_in_call = true}); }

  // Ask once the case has ended: only then is it known which blocks were its own.
  std::int64_t peak_in_call() const {
    std::int64_t bytes = 0;
    std::int64_t peak = 0;
    for (const step& each : steps_) {
      if (each.block && blocks_[*each.block].is_cases_own())
        bytes += (each.frees ? -1 : 1) * blocks_[*each.block].bytes;
      if (each.is_in_call) peak = std::max(peak, bytes);
    }
    return peak;
  }

  bool keeps_large_block() const {
    return std::ranges::any_of(blocks_, [](const block& each) {
      return !each.is_freed && each.bytes >= smallest_kept_block;
    });
  }

 private:
  struct block {
    std::int64_t bytes = 0;
    bool is_from_call = false;
    bool is_freed = false;

    bool is_cases_own() const { return is_freed || is_from_call || bytes >= smallest_kept_block; }
  };
  struct step {
    std::optional<std::size_t> block;
    bool frees = false;
    bool is_in_call = false;
  };

  std::vector<block> blocks_;
  std::map<std::int64_t, std::size_t> live_;  // by address
  std::vector<step> steps_;
};

struct traced_case {
  footprint_tally tally;
  case_memory memory;
  std::int64_t refusal = 0;
};

// The harness's outer ranges are the cases, and the next level their phases. All threads count.
class plan_follower {
 public:
  explicit plan_follower(std::vector<traced_case>& cases) : cases_(cases) {}

  void follow(const host_event& event) {
    using trace_format::line;
    if (event.kind == line::push && event.name.starts_with(harness_domain)) {
      domain_ = event.domain;
      if (++depth_ == 1) cases_.emplace_back();
      is_in_call_ = depth_ == 2 && event.name.substr(harness_domain.size()) == footprint_range;
      if (is_in_call_) cases_.back().memory.begin_call();
    } else if (event.kind == line::pop && event.domain == domain_ && depth_ > 0) {
      if (std::exchange(is_in_call_, false)) cases_.back().tally.end_call();
      --depth_;
    } else if (depth_ > 0) {
      take_call(event, cases_.back());
    }
  }

 private:
  void take_call(const host_event& call, traced_case& current) const {
    for (const memory_change& change : call.memory) current.memory.follow(change, is_in_call_);
    if (!is_in_call_) return;
    if (call.refusal != 0) current.refusal = call.refusal;
    current.tally.add_waits_and_allocations(call);
    for (const gpu_work& work : call.work) current.tally.add_work(work);
  }

  std::vector<traced_case>& cases_;
  std::int64_t domain_ = -1;
  int depth_ = 0;
  bool is_in_call_ = false;
};

planned_footprint footprint_of(traced_case& traced, const loaded_code& code) {
  planned_footprint found{.keeps_memory = traced.memory.keeps_large_block()};
  if (traced.refusal != 0) {
    found.failure = fmt::format("CUDA refused a launch with error {}", traced.refusal);
  } else if (!traced.tally.has_calls()) {
    found.failure = "it did not call its workload";
  } else {
    traced.tally.reach_memory(traced.memory.peak_in_call());
    found.footprint = traced.tally.for_one_call(code);
  }
  return found;
}

}  // namespace

std::vector<planned_footprint> footprints_of_plan(const footprint_folders& folders) {
  std::vector<traced_case> cases;
  for (const auto& file : std::filesystem::directory_iterator{folders.traces}) {
    plan_follower follower{cases};
    read_trace_file(file, [&](const host_event& event) { follower.follow(event); });
  }
  std::set<std::string> symbols;
  for (const traced_case& each : cases) each.tally.add_symbols_to(symbols);
  const loaded_code code{folders.cubins, symbols};
  std::vector<planned_footprint> footprints;
  footprints.reserve(cases.size());
  for (traced_case& each : cases) footprints.push_back(footprint_of(each, code));
  return footprints;
}

}  // namespace perfcheck
