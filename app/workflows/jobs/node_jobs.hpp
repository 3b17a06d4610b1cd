#pragma once

#include "app/workflows/jobs/job_request.hpp"

// The jobs that stay on one node. Each returns its exit code, or throws `job_abandoned`.
namespace perfcheck {

int run_nightly_job(const job_request& request);
int run_pull_request_job(const job_request& request);
int run_kernel_diff_job(const job_request& request);

}  // namespace perfcheck
