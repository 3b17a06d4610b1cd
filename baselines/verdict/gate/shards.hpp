#pragma once

#include <optional>
#include <set>
#include <span>

#include "baselines/model/reasons.hpp"
#include "baselines/verdict/gate/run_sequence.hpp"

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

// Whether those of the newest job, among the runs from `first` on, were split in several ways.
bool has_unlike_shards(const run_sequence& sequence, std::size_t first);

}  // namespace perfcheck
