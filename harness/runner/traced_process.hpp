#pragma once

#include <filesystem>

#include "baselines/model/command_reading.hpp"
#include "support/process.hpp"

namespace perfcheck {

// Has the process, and all that it starts, write traces to `folder`. Throws if perfcheck was built
// without its tracer, or if a profiler has taken the tracer's place.
void inject_tracer(process_request& request, const trace_settings& settings,
                   const std::filesystem::path& folder);

}  // namespace perfcheck
