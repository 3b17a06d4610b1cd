#pragma once

#include <filesystem>

#include "baselines/model/command_reading.hpp"
#include "harness/tracer/reader/trace_footprints.hpp"
#include "support/process.hpp"

namespace perfcheck {

// Has the process, and all that it starts, write traces to `folder`. Throws if perfcheck was built
// without its tracer, or if a profiler has taken the tracer's place.
void inject_tracer(process_request& request, const trace_settings& settings,
                   const std::filesystem::path& folder);

// The same, for footprints and not for times. It makes their folders in `scratch`.
footprint_folders inject_footprint_tracer(process_request& request,
                                          const std::filesystem::path& scratch);

}  // namespace perfcheck
