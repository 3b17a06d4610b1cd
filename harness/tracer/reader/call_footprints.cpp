#include <algorithm>

#include "harness/tracer/reader/footprint_tally.hpp"
#include "harness/tracer/reader/trace_footprints.hpp"

namespace perfcheck {
namespace {

void add_event(footprint_tally& tally, const host_event& event) {
  tally.add_waits_and_allocations(event);
  for (const gpu_work& work : event.work) tally.add_work(work);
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
