#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/project/project.hpp"
#include "reports/lists/stored_lists.hpp"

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

}  // namespace perfcheck
