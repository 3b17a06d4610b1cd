#pragma once

#include <optional>
#include <string>

#include "app/project/project.hpp"
#include "baselines/model/comparison.hpp"
#include "baselines/store/database.hpp"

namespace perfcheck {

struct compare_request {
  std::string baseline;
  std::optional<std::string> candidate;  // HEAD, with its uncommitted changes, by default
  std::optional<std::string> gpu;
  gate_policy policy;  // perfcheck.toml's, with the flags applied
};

comparison compare_stored(const project& here, const database& results,
                          const compare_request& request);

}  // namespace perfcheck
