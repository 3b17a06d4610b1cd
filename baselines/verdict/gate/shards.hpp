#pragma once

#include <optional>
#include <set>
#include <span>

#include "baselines/model/reasons.hpp"

namespace perfcheck {

// The runs that the newest job of a commit handed in on one GPU model.
struct shard_batch {
  std::size_t first = 0;  // position of its first run
  std::set<int> present;
  bool repeats_shard = false;  // its first run ended a batch that was stored just before
};

// Shards carry no job id, so a new job starts where a shard comes again. `runs` are oldest first.
shard_batch newest_batch(std::span<const run_header> runs);

std::optional<obstacle> shard_obstacle(std::span<const run_header> runs);

}  // namespace perfcheck
