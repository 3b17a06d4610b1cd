#include "harness/runner/traced_process.hpp"

#include <fmt/format.h>

#include "harness/runner/toolkit_programs.hpp"
#include "harness/tracer/trace_format.hpp"
#include "support/environment.hpp"
#include "support/error.hpp"

namespace perfcheck {

void inject_tracer(process_request& request, const trace_settings& settings,
                   const std::filesystem::path& folder) {
  const std::filesystem::path tracer =
      (std::filesystem::read_symlink("/proc/self/exe").parent_path() / PERFCHECK_BUNDLE_FROM_BIN /
       "libperfcheck_tracer.so")
          .lexically_normal();
  if (!exists(tracer)) {
    throw user_error(fmt::format(
        "tracing needs {}; build perfcheck with a CUDA toolkit that has CUPTI's headers",
        tracer.string()));
  }
  for (const char* variable : {"CUDA_INJECTION64_PATH", "NVTX_INJECTION64_PATH"}) {
    if (environment_variable(variable) || request.environment.contains(variable)) {
      throw user_error(fmt::format(
          "{} is set, so another profiler is in the way of tracing; run perfcheck outside it, or "
          "unset the variable",
          variable));
    }
    request.environment[variable] = tracer;
  }
  request.environment[trace_format::folder_variable] = folder;
  request.environment[trace_format::cupti_variable] =
      fmt::to_string(fmt::join(toolkit_copies_of_cupti(), ":"));
  if (settings.overlap) request.environment[trace_format::overlap_variable] = "1";
}

footprint_folders inject_footprint_tracer(process_request& request,
                                          const std::filesystem::path& scratch) {
  footprint_folders folders{scratch / "traces", scratch / "cubins"};
  create_directory(folders.traces);
  create_directory(folders.cubins);
  inject_tracer(request, {}, folders.traces);
  request.environment[trace_format::cubins_variable] = folders.cubins;
  return folders;
}

}  // namespace perfcheck
