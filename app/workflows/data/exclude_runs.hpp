#pragma once

#include <filesystem>
#include <string>

#include "baselines/model/marks.hpp"

namespace perfcheck {

struct exclusion_change {
  std::string target;    // in full
  std::size_t runs = 0;  // that it sets aside, or brings back
};

// A target may be typed in part, as `list` shows it.
exclusion_change exclude_runs(const std::filesystem::path& database_path, exclusion wanted);
exclusion_change undo_exclusion(const std::filesystem::path& database_path, exclusion_scope scope,
                                const std::string& typed_target);

}  // namespace perfcheck
