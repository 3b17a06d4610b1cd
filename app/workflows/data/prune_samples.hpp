#pragma once

#include <cstdint>
#include <filesystem>

#include "baselines/model/timestamp.hpp"

namespace perfcheck {

struct prune_result {
  std::size_t runs = 0;
  std::int64_t samples = 0;
  std::size_t pinned_runs = 0;  // old enough, but kept
};

// Drops the raw samples of the runs up to `cutoff`, but for those of pinned commits.
prune_result prune_samples(const std::filesystem::path& database_path, timestamp_us cutoff,
                           bool dry_run);

}  // namespace perfcheck
