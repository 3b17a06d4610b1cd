#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/project/project.hpp"
#include "baselines/store/database.hpp"

namespace perfcheck {

// Each narrows the selection. All are as typed.
struct run_selection {
  std::vector<std::string> ids;  // or their first digits
  std::optional<std::string> commit;
  std::optional<std::string> gpu;
  std::optional<std::string> since;

  bool operator==(const run_selection&) const = default;
};

std::vector<stored_run> select_runs(const project& here, const database& results,
                                    const run_selection& selection);

// The one of `known` that `typed` is, or is the start of. `what` is "run" or "card".
std::string completed_key(const std::vector<std::string>& known, const std::string& typed,
                          const std::string& what);

timestamp_us typed_date(const std::string& text, const std::string& flag);

}  // namespace perfcheck
