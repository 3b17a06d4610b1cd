#include "app/workflows/data/prune_samples.hpp"

#include <set>

#include "baselines/store/database.hpp"

namespace perfcheck {

prune_result prune_samples(const std::filesystem::path& database_path, timestamp_us cutoff,
                           bool dry_run) {
  const bool writes = !dry_run && exists(database_path);
  database results = writes ? database::open_for_writing(database_path)
                            : database::open_for_reading(database_path);
  // Under one lock, so that a commit cannot be pinned between the choice and the drop.
  if (writes) results.begin_changes();
  std::set<std::string> pinned;
  for (const auto& [name, commit] : results.pins()) pinned.insert(commit);
  prune_result result;
  std::vector<stored_run> old_runs;
  for (const stored_run& run : results.runs()) {
    const std::int64_t samples = run.header.date <= cutoff ? results.raw_sample_count(run) : 0;
    if (samples == 0) continue;
    if (pinned.contains(run.header.commit)) {
      ++result.pinned_runs;
    } else {
      old_runs.push_back(run);
      result.samples += samples;
    }
  }
  result.runs = old_runs.size();
  if (writes) {
    results.drop_samples(old_runs);
    results.commit_changes();
  }
  return result;
}

}  // namespace perfcheck
