#include "harness/runner/traced_process.hpp"

#include <fmt/format.h>

#include <array>

#include "harness/runner/own_files.hpp"
#include "harness/runner/toolkit_programs.hpp"
#include "support/environment.hpp"
#include "support/error.hpp"

namespace perfcheck {
namespace {

constexpr std::array injection_variables{"CUDA_INJECTION64_PATH", "NVTX_INJECTION64_PATH"};

// Empty if nothing is.
std::string what_keeps_tracer_out(const process_request& request) {
  const std::filesystem::path tracer = tracer_library();
  if (!exists(tracer)) {
    return fmt::format(
        "tracing needs {}; build perfcheck with a CUDA toolkit that has CUPTI's headers",
        tracer.string());
  }
  for (const char* variable : injection_variables) {
    const auto own = request.environment.find(variable);
    if (environment_variable(variable) ||
        (own != request.environment.end() && own->second != tracer)) {
      return fmt::format(
          "{} is set, so another profiler is in the way of tracing; run perfcheck outside it, or "
          "unset the variable",
          variable);
    }
  }
  return "";
}

}  // namespace

trace_folders trace_folders_in(const std::filesystem::path& scratch) {
  return {scratch / "traces", scratch / "cubins"};
}

bool load_idle_tracer(process_request& request) {
  if (!what_keeps_tracer_out(request).empty()) return false;
  for (const char* variable : injection_variables) request.environment[variable] = tracer_library();
  // Else `torch.cuda.is_available()` starts CUDA, and the process waits amid its imports.
  constexpr const char* check_variable = "PYTORCH_NVML_BASED_CUDA_CHECK";
  if (!environment_variable(check_variable)) request.environment.emplace(check_variable, "1");
  return true;
}

void require_tracer(process_request& request) {
  if (!load_idle_tracer(request)) throw user_error(what_keeps_tracer_out(request));
}

std::map<std::string, std::string> tracer_settings(const trace_request& trace,
                                                   const std::filesystem::path& scratch) {
  const trace_folders folders = trace_folders_in(scratch);
  create_directories(folders.traces);
  create_directories(folders.cubins);
  std::map<std::string, std::string> settings{
      {trace_format::folder_variable, folders.traces},
      {trace_format::purpose_variable, {static_cast<char>(trace.purpose)}},
      {trace_format::cupti_variable, fmt::to_string(fmt::join(toolkit_copies_of_cupti(), ":"))}};
  if (trace.overlap) settings[trace_format::overlap_variable] = "1";
  if (trace.keeps_cubins) settings[trace_format::cubins_variable] = folders.cubins;
  return settings;
}

trace_folders inject_tracer(process_request& request, const trace_request& trace,
                            const std::filesystem::path& scratch) {
  require_tracer(request);
  for (const auto& [name, value] : tracer_settings(trace, scratch))
    request.environment[name] = value;
  return trace_folders_in(scratch);
}

}  // namespace perfcheck
