#include "app/workflows/profile/nsight.hpp"

#include <fmt/format.h>

#include "baselines/record/quoting.hpp"
#include "harness/runner/toolkit_programs.hpp"
#include "support/environment.hpp"
#include "support/error.hpp"
#include "support/secrets.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

std::vector<std::string> systems_arguments(const std::string& output, const capture_scope& scope) {
  std::vector<std::string> arguments{"profile",
                                     scope.on_host ? "--trace=nvtx" : "--trace=cuda,nvtx",
                                     "--sample=none", "--cpuctxsw=none", "--output=" + output};
  if (!scope.is_whole_program) {
    arguments.insert(arguments.end(),
                     {"--capture-range=nvtx", "--nvtx-capture=measure@perfcheck",
                      "--capture-range-end=stop"});  // the default kills the program
  }
  if (!scope.on_host) arguments.emplace_back("--cuda-graph-trace=node");
  return arguments;
}

std::vector<std::string> compute_arguments(const std::string& output, const capture_scope& scope) {
  std::vector<std::string> arguments{"--nvtx", "--nvtx-include", "perfcheck@sample/"};
  if (scope.is_whole_program) {
    std::vector<std::string> filters;
    for (const std::string& symbol : scope.kernels) filters.push_back(exact_filter(symbol));
    arguments = {"--kernel-name-base", "mangled", "--kernel-name",
                 fmt::format("regex:{}", fmt::join(filters, "|"))};
  }
  // By default ncu would lock the card's clocks. Each launch is replayed many times, hence the cap.
  arguments.insert(arguments.end(),
                   {"--clock-control", "none", "--launch-count", "32", "--set", "detailed",
                    "--section", "WarpStateStats", "--section", "MemoryWorkloadAnalysis_Tables",
                    "--section", "InstructionStats", "--export", output});
  return arguments;
}

std::string last_words_of(const process_result& result) {
  std::vector<std::string> lines = split(result.out + "\n" + result.err, '\n');
  // Progress bars redraw themselves.
  std::erase_if(lines,
                [](const std::string& line) { return line.find('\r') != std::string::npos; });
  if (lines.size() > 5) lines.erase(lines.begin(), lines.end() - 5);
  return fmt::format("{:.1000}", without_secrets(fmt::to_string(fmt::join(lines, " | "))));
}

}  // namespace

nsight_tool::nsight_tool(const std::string& name, std::vector<std::string> passed_variables)
    : name_(name), passed_variables_(std::move(passed_variables)) {
  if (const auto found = find_toolkit_program(name)) program_ = absolute(*found);
  passed_variables_.insert(
      passed_variables_.end(),
      {"PATH", "HOME", "TMPDIR", "LD_LIBRARY_PATH", "CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER",
       "CUDA_MODULE_LOADING", "CUDA_CACHE_PATH", "CUDA_DEVICE_MAX_CONNECTIONS",
       "CUDA_LAUNCH_BLOCKING", "OMP_NUM_THREADS", "PYTHONPATH"});
}

void nsight_tool::require() const {
  if (!program_.empty()) return;
  throw user_error(fmt::format(
      "cannot find {} on PATH or in the CUDA toolkit; install {}, or conda-forge's nsight-compute",
      name_,
      is_systems() ? "Nsight Systems (the package nsight-systems)"
                   : "Nsight Compute (the package nsight-compute)"));
}

process_result nsight_tool::run(std::vector<std::string> arguments, process_request request) const {
  require();
  arguments.insert(arguments.begin(), program_);
  request.arguments.insert(request.arguments.begin(), arguments.begin(), arguments.end());
  request.inherit_environment = false;
  for (const std::string& variable : passed_variables_) {
    if (const auto value = environment_variable(variable.c_str())) {
      request.environment.emplace(variable, *value);
    }
  }
  return run_process(request);
}

std::filesystem::path nsight_tool::capture(process_request benchmark, const capture_scope& scope,
                                           const std::filesystem::path& folder) const {
  const std::string output = folder / "capture";
  benchmark.output = process_output::capture_tail;
  const process_result result =
      run(is_systems() ? systems_arguments(output, scope) : compute_arguments(output, scope),
          std::move(benchmark));
  if ((result.out + result.err).find("ERR_NVGPUCTRPERM") != std::string::npos) {
    throw user_error(
        "the driver keeps the GPU's counters from this user (ERR_NVGPUCTRPERM). Run as root, "
        "give a container --cap-add=SYS_ADMIN, or have the nvidia module loaded with "
        "NVreg_RestrictProfilingToAdminUsers=0. Without --tool ncu, `profile` needs none of these");
  }
  std::filesystem::path report = output + "." + name_ + "-rep";
  if (!exists(report)) report += "z";  // a newer Nsight Compute compresses it
  if (exists(report)) return report;

  std::string advice;
  if (std::filesystem::exists(output + ".qdstrm")) {
    advice = "; its importer needs libdw.so.1, so install libdw1 (elfutils-libs on Red Hat)";
  } else if (result.succeeded() && !scope.is_whole_program) {
    advice =
        "; was the benchmark built with the CUDA toolkit's NVTX headers, and does it launch a "
        "kernel?";
  }
  throw user_error(fmt::format("{} {} and left no report{} (it said: {})", program_.string(),
                               result.describe(), advice, last_words_of(result)));
}

std::string nsight_tool::summary_of(const std::filesystem::path& report) const {
  return print_report(report, {"--page", "details"});
}

std::string nsight_tool::raw_page_of(const std::filesystem::path& report) const {
  return print_report(report, {"--page", "raw", "--csv", "--print-units", "base",
                               "--print-kernel-base", "mangled"});
}

std::string nsight_tool::print_report(const std::filesystem::path& report,
                                      std::vector<std::string> how) const {
  how.insert(how.begin(), {"--import", report});
  process_result result = run(std::move(how), {});
  if (result.succeeded()) return std::move(result.out);
  throw user_error(fmt::format("ncu cannot read {}: {}", report.string(), last_words_of(result)));
}

}  // namespace perfcheck
