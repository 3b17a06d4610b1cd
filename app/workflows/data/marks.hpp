#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/project/project.hpp"
#include "baselines/model/marks.hpp"
#include "reports/lists/stored_lists.hpp"

// Sets and takes back what users say about stored runs: pins and exclusions.
namespace perfcheck {

struct pin_change {
  std::string commit;
  std::string replaced;  // the commit that the name stood for; empty if it is new
};

// Without `ref`: the git ref called `name`, else HEAD. Refuses a commit without a usable run.
pin_change pin_baseline(const project& here, const std::string& name,
                        const std::optional<std::string>& ref);
void unpin_baseline(const project& here, const std::string& name);
std::vector<listed_pin> pinned_baselines(const project& here);

struct exclusion_change {
  std::string target;    // in full
  std::size_t runs = 0;  // that it sets aside, or brings back
};

// A target may be typed in part, as `list` shows it.
exclusion_change exclude_runs(const std::filesystem::path& database_path, exclusion wanted);
exclusion_change undo_exclusion(const std::filesystem::path& database_path, exclusion_scope scope,
                                const std::string& typed_target);

}  // namespace perfcheck
