#pragma once

#include <filesystem>

#include "harness/tracer/reader/trace_footprints.hpp"
#include "harness/tracer/trace_format.hpp"
#include "support/process.hpp"

namespace perfcheck {

struct trace_request {
  trace_format::purpose purpose = trace_format::purpose::timeline;
  bool overlap = false;
  bool keeps_cubins = false;
};
constexpr trace_request trace_for_footprints{trace_format::purpose::footprints, true, true};

// Has the process, and all that it starts, load the tracer, which without settings only waits for
// its turn. False if perfcheck was built without it, or if a profiler has taken its place.
bool load_idle_tracer(process_request& request);
// The same, but it throws the cause.
void require_tracer(process_request& request);
// The variables that have it write traces to folders that this makes in `scratch`.
std::map<std::string, std::string> tracer_settings(const trace_request& trace,
                                                   const std::filesystem::path& scratch);
// Both of these.
trace_folders inject_tracer(process_request& request, const trace_request& trace,
                            const std::filesystem::path& scratch);
trace_folders trace_folders_in(const std::filesystem::path& scratch);

}  // namespace perfcheck
