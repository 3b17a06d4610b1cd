#pragma once

#include <array>
#include <filesystem>
#include <string>

#include "app/workflows/jobs/job_request.hpp"
#include "app/workflows/jobs/slurm_client.hpp"

// A night on a Slurm cluster: submitting its jobs, and what each of them does.
namespace perfcheck {

// Only the last three write to the database, and never two at a time.
enum class slurm_stage { build, measure, collect, confirm, conclude };
constexpr auto names_of(slurm_stage) {
  return std::array{"build", "measure", "collect", "confirm", "conclude"};
}

// What the jobs of one night on a cluster share. Groups and shards count from 1.
struct slurm_night {
  job_request request;
  std::string id;
  std::string commit;
  slurm_jobs jobs{"perfcheck-" + id};

  // For its shards and logs. The next night removes it, so a straggler cannot report into that one.
  std::filesystem::path folder() const;
  int group_count() const { return static_cast<int>(request.groups.size()); }

  // Returns the job's id. `group` is 0 for a stage that needs no GPU.
  std::string submit(slurm_stage stage, int group, const command_words& sbatch_flags);
};

// The log of a measuring task, in the night's folder.
std::string measure_log_name(int group, const std::string& shard);

// Submits a night, waits until its jobs have concluded the results, and returns their exit code.
// Whatever ends the wait early cancels the jobs.
int run_slurm_night(const job_request& request);

// Does one job of a night, on the node that Slurm gave it, and returns that job's exit code.
int run_slurm_stage(slurm_night night, slurm_stage stage, int group);

}  // namespace perfcheck
