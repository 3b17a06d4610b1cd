#include "app/workflows/profile/ncu_counters.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "baselines/formats/csv_rows.hpp"
#include "baselines/formats/plain_text.hpp"
#include "baselines/kernel_code/kernel_names.hpp"
#include "baselines/record/summaries.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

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
