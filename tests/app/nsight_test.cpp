#include "app/workflows/profile/nsight.hpp"

#include <gmock/gmock.h>

#include <cstdlib>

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

}  // namespace
}  // namespace perfcheck
