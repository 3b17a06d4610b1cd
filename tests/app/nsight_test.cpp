#include "app/workflows/profile/nsight.hpp"

#include <gmock/gmock.h>

#include <cstdlib>

#include "baselines/verdict/statistics/profile_changes.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace perfcheck {
namespace {

// Captures with an `ncu` that runs these commands, in which $report is the name to export to.
std::string capture_with(const std::string& commands) {
  const temporary_folder folder;
  write_file(folder.path() / "ncu",
             "#!/bin/sh\nwhile [ \"$1\" != --export ]; do shift; done\nreport=$2\n" + commands);
  permissions(folder.path() / "ncu", std::filesystem::perms::owner_all);
  const std::string path = std::getenv("PATH");
  setenv("PATH", folder.path().c_str(), 1);
  const nsight_tool tool{"ncu", {}};
  setenv("PATH", path.c_str(), 1);
  return tool.capture({.arguments = {"benchmark"}}, {}, folder.path()).extension();
}

TEST(nsight_compute, may_compress_its_report) {
  EXPECT_EQ(capture_with("touch \"$report.ncu-rep\""), ".ncu-rep");
  EXPECT_EQ(capture_with("touch \"$report.ncu-repz\""), ".ncu-repz");
}

TEST(nsight_compute, a_refused_permission_is_explained) {
  EXPECT_THAT([] { capture_with("echo '==ERROR== ERR_NVGPUCTRPERM' >&2; exit 1"); },
              testing::ThrowsMessage<user_error>(
                  testing::HasSubstr("NVreg_RestrictProfilingToAdminUsers=0")));
}

// In the form of ncu's raw page.
std::vector<counted_kernel> page_of(const std::string& rows) {
  return read_ncu_counters(
      "==WARNING== a remark\n"
      R"("ID","Kernel Name","Grid Size","gpu__time_duration.sum","smsp__inst_executed.sum",)"
      R"("derived__memory_l2_theoretical_sectors_global_excessive","lts__t_sector_hit_rate.pct",)"
      R"("smsp__average_warps_issue_stalled_lg_throttle_per_issue_active.ratio")"
      "\n"
      R"("","","","ns","inst","byte","%","inst")"
      "\n" +
      rows);
}

std::string launch(const std::string& symbol, const std::string& counters) {
  return R"("0",")" + symbol + R"csv(","(8, 1, 1)",)csv" + counters + "\n";
}

TEST(ncu_counters, are_the_mean_of_a_kernels_launches) {
  const auto kernels = page_of(launch("_Z4tileILi8EEvv", R"("1,000","7","0","n/a","0.5")") +
                               launch("_Z4tileILi8EEvv", R"("3,000","7","0","n/a","0.5")") +
                               launch("perfcheck_hold", "1,1,1,1,1"));
  ASSERT_EQ(kernels.size(), 1);
  EXPECT_EQ(kernels[0].name, "tile<8>");
  EXPECT_EQ(kernels[0].counters.size(), 4);
  EXPECT_EQ(kernels[0].counters[0].value, 2000);
  EXPECT_THROW(read_ncu_counters("==WARNING== No kernels were profiled.\n"), user_error);
}

TEST(ncu_counters, dram_traffic_is_known_by_its_names_on_sm_120) {
  const auto kernels =
      read_ncu_counters(R"("ID","Kernel Name","dram__bytes_op_read.sum","dram__bytes_op_write.sum")"
                        "\n0,add,64,32\n");
  EXPECT_THAT(kernels.at(0).counters,
              testing::ElementsAre(testing::Field(&hardware_counter::label, "read from DRAM"),
                                   testing::Field(&hardware_counter::label, "written to DRAM")));
}

TEST(ncu_counters, those_that_moved_come_largest_first_under_the_kernel_that_lost_most) {
  const auto before = page_of(launch("add", "10000,5000,0,50,0.001") +
                              launch("_Z4tileILi8EEvv", "10000,5000,0,50,0.01"));
  const auto now = page_of(launch("add", "10300,5500,0,52,0.01") +
                           launch("_Z4tileILi4EEvv", "20000,5000,90000,50,30"));
  std::vector<std::string> changes;
  for (const counter_change& each : changed_counters(before, now))
    changes.push_back(each.kernel + " " + each.candidate.label);
  EXPECT_THAT(changes,
              testing::ElementsAre("tile<4> uncoalesced sectors", "tile<4> stalls: lg throttle",
                                   "tile<4> time", "add instructions"));
}

}  // namespace
}  // namespace perfcheck
