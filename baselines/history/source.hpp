#pragma once

#include <optional>

#include "baselines/git/repository.hpp"
#include "baselines/store/database.hpp"

namespace perfcheck {

// Where a history comes from: the stored runs, and the repository that orders their commits.
struct history_source {
  const database& results;
  const std::optional<repository>& git;
};

}  // namespace perfcheck
