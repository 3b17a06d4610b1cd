#include "app/workflows/profile/nsight.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "baselines/formats/csv_rows.hpp"
#include "baselines/formats/plain_text.hpp"
#include "baselines/kernel_code/kernel_names.hpp"
#include "baselines/record/quoting.hpp"
#include "baselines/record/summaries.hpp"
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

std::optional<hardware_counter> known_counter(const std::string& name) {
  using enum hardware_counter::unit;
  static const std::vector<hardware_counter> known{
      {"gpu__time_duration.sum", "time", nanoseconds},
      {"sm__throughput.avg.pct_of_peak_sustained_elapsed", "SM throughput", percent},
      {"l1tex__throughput.avg.pct_of_peak_sustained_active", "L1 throughput", percent},
      {"lts__throughput.avg.pct_of_peak_sustained_elapsed", "L2 throughput", percent},
      {"gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed", "DRAM throughput", percent},
      {"dram__bytes_read.sum", "read from DRAM", bytes},
      {"dram__bytes_write.sum", "written to DRAM", bytes},
      {"dram__bytes_op_read.sum", "read from DRAM", bytes},  // their names on sm_120
      {"dram__bytes_op_write.sum", "written to DRAM", bytes},
      {"sm__maximum_warps_per_active_cycle_pct", "theoretical occupancy", percent},
      {"sm__warps_active.avg.pct_of_peak_sustained_active", "achieved occupancy", percent},
      {"l1tex__t_sector_hit_rate.pct", "L1 hit rate", percent},
      {"lts__t_sector_hit_rate.pct", "L2 hit rate", percent},
      {"l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum", "sectors of global loads", count},
      {"l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum", "sectors of global stores", count},
      {"l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum", "sectors of local loads", count},
      {"l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum", "sectors of local stores", count},
      {"derived__memory_l2_theoretical_sectors_global_excessive", "uncoalesced sectors", count},
      {"derived__memory_l1_wavefronts_shared_excessive", "shared memory bank conflicts", count},
      {"smsp__inst_executed.sum", "instructions", count},
  };
  if (const auto found = std::ranges::find(known, name, &hardware_counter::name);
      found != known.end())
    return *found;
  static const RE2 stall{R"(smsp__average_warps_issue_stalled_(\w+)_per_issue_active\.ratio)"};
  std::string reason;
  if (!RE2::FullMatch(name, stall, &reason) || reason == "selected") return std::nullopt;
  return hardware_counter{name, "stalls: " + replaced(reason, "_", " "), cycles_per_instruction};
}

// A counter that the card lacks reads "n/a".
std::optional<double> number_in(const std::string& cell) {
  return parse_number(replaced(cell, ",", ""));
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

std::vector<counted_kernel> read_ncu_counters(std::string_view csv) {
  csv.remove_prefix(std::min(csv.find("\"ID\","), csv.size()));  // remarks may come first
  std::size_t line = 1;
  const std::vector<std::string> titles = take_csv_row(csv, line, ',').cells;
  const std::size_t name_column = std::ranges::find(titles, "Kernel Name") - titles.begin();
  if (name_column == titles.size()) throw user_error("ncu's report holds no kernel's counters");

  std::map<std::string, std::map<std::size_t, std::vector<double>>> launches;  // by symbol, column
  while (!csv.empty()) {
    const std::vector<std::string> cells = take_csv_row(csv, line, ',').cells;
    // The row of units has no name.
    if (cells.size() != titles.size() || cells[name_column].empty()) continue;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      if (const auto value = number_in(cells[column]))
        launches[cells[name_column]][column].push_back(*value);
    }
  }

  std::vector<counted_kernel> kernels;
  for (const auto& [symbol, columns] : launches) {
    const kernel_names names = names_of_kernel(symbol);
    if (is_harness_kernel(names.function)) continue;
    counted_kernel& kernel = kernels.emplace_back(counted_kernel{names.instance, names.function});
    for (const auto& [column, values] : columns) {
      if (const auto counter = known_counter(titles[column]))
        kernel.counters.emplace_back(*counter).value = mean_of(values);
    }
  }
  return kernels;
}

}  // namespace perfcheck
