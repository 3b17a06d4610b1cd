#pragma once

#include <optional>
#include <string>
#include <vector>

namespace perfcheck {

// Runs `job NAME ...` and returns its exit code; none for any other command line. A job starts
// before perfcheck.toml is read, as it must replace the last job's reports whatever goes wrong.
std::optional<int> execute_job(const std::vector<std::string>& arguments);

}  // namespace perfcheck
