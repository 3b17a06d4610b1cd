#include <algorithm>

#include "harness/tracer/reader/footprint_tally.hpp"
#include "harness/tracer/reader/trace_footprints.hpp"

namespace perfcheck {
namespace {

void add_event(footprint_tally& tally, const host_event& event) {
  tally.add_waits_and_allocations(event);
  for (const gpu_work& work : event.work) tally.add_work(work);
}

case_footprint without_counters(footprint_tally& call, const loaded_code& code) {
  call.end_call();
  case_footprint found = call.for_one_call(code);
  return {.kernels = std::move(found.kernels),
          .copies = std::move(found.copies),
          .syncs = std::max(0.0, found.syncs - 1)};  // the tool's own wait for the end of the call
}

}  // namespace

call_footprints footprints_of_calls(const trace_folders& folders, bool wants_whole) {
  std::vector<footprint_tally> calls;
  footprint_tally whole;
  for (const auto& file : std::filesystem::directory_iterator{folders.traces}) {
    bool is_marked = false;
    read_trace_file(file, [&](const host_event& event) {
      using trace_format::line;
      if (event.kind == line::profiler_start) calls.emplace_back();
      is_marked =
          event.kind == line::profiler_start || (is_marked && event.kind != line::profiler_stop);
      if (is_marked) add_event(calls.back(), event);
      if (wants_whole) add_event(whole, event);
    });
  }
  std::set<std::string> symbols;
  whole.add_symbols_to(symbols);
  for (const footprint_tally& each : calls) each.add_symbols_to(symbols);
  const loaded_code code{folders.cubins, symbols};

  call_footprints found{.whole = without_counters(whole, code)};
  if (found.whole->kernels.empty() && found.whole->copies.empty()) found.whole.reset();
  for (footprint_tally& each : calls) found.marked.push_back(without_counters(each, code));
  return found;
}

}  // namespace perfcheck
