#pragma once

#include <string>

#include "app/workflows/jobs/job_request.hpp"

// Calls of sbatch, squeue and scancel. What they say on stderr is passed on.
namespace perfcheck {

// Returns the job's id. Throws `user_error` if Slurm refuses it.
std::string submit_to_slurm(const command_words& sbatch_arguments);

// Returns when no job of this name is left. Throws `user_error` if Slurm stops answering.
void wait_for_slurm_jobs(const std::string& name);

void cancel_slurm_jobs(const std::string& name);

}  // namespace perfcheck
