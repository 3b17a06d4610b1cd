#include "baselines/verdict/gate/shards.hpp"

namespace perfcheck {
namespace {

// A later look at a few cases does not make up for a lost shard.
std::span<const run_header> without_later_looks(std::span<const run_header> runs) {
  while (runs.size() > 1 && runs.back().shard.count == 1 && !runs.back().filter.empty())
    runs = runs.first(runs.size() - 1);
  return runs;
}

}  // namespace

shard_batch newest_batch(std::span<const run_header> runs) {
  constexpr timestamp_us pause_between_jobs = microseconds_per_day / 2;
  shard_batch batch;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const shard_id& shard = runs[i].shard;
    const bool continues = i > 0 && runs[i - 1].shard.count == shard.count;
    // After a long pause comes either a late shard or, if the others follow it, the next job.
    const bool follows_pause = continues && runs[i].date - runs[i - 1].date > pause_between_jobs;
    const bool is_next_job = follows_pause && std::ssize(runs) - std::ptrdiff_t(i) >= shard.count;
    if (!continues || is_next_job || batch.present.contains(shard.index)) {
      batch = {.first = i, .repeats_shard = continues && !follows_pause};
    }
    batch.present.insert(shard.index);
  }
  return batch;
}

bool has_unlike_shards(const run_sequence& sequence, std::size_t first) {
  const auto runs = without_later_looks(std::span{sequence.headers}.subspan(first));
  if (runs.back().shard.count == 1) return false;
  std::set<std::string> digests;
  for (std::size_t i = newest_batch(runs).first; i < runs.size(); ++i)
    digests.insert(sequence.details(first + i).settings[shard_times_setting]);
  return digests.size() > 1;
}

std::optional<obstacle> shard_obstacle(std::span<const run_header> runs) {
  runs = without_later_looks(runs);
  const shard_batch batch = newest_batch(runs);
  const int count = runs.back().shard.count;
  obstacle lost{
      .kind = batch.repeats_shard ? obstacle_kind::repeated_shard : obstacle_kind::lost_shard,
      .step = {.kind = step_kind::run, .on_host = runs.back().driver == host_driver},
      .subject = runs[batch.first].id,
      .count = count - std::ssize(batch.present),
      .total = count};
  if (lost.count == 0) return std::nullopt;
  constexpr std::int64_t most_named = 20;
  for (int index = 1; std::ssize(lost.names) < std::min(lost.count, most_named); ++index) {
    if (batch.present.contains(index)) continue;
    if (lost.names.empty() && count <= most_shards) lost.step.shard = {index, count};
    lost.names.push_back(std::to_string(index));
  }
  return lost;
}

}  // namespace perfcheck
