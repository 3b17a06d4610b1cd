#pragma once

#include <optional>
#include <string>

#include "app/project/project.hpp"
#include "baselines/model/comparison.hpp"
#include "baselines/record/dates.hpp"
#include "baselines/store/database.hpp"

namespace perfcheck {

struct compare_request {
  std::string baseline;
  invocation typed;  // its candidate is HEAD, with its uncommitted changes, by default
  std::optional<std::string> gpu;
  gate_policy policy;  // perfcheck.toml's, with the flags applied
  timestamp_us now = current_time();
};

// The outcome is left for `decide_outcome`.
comparison compare_stored(const project& here, const database& results,
                          const compare_request& request);

}  // namespace perfcheck
