#include "app/workflows/jobs/node_jobs.hpp"

#include "app/workflows/jobs/job_steps.hpp"
#include "app/workflows/jobs/night.hpp"
#include "support/files.hpp"

namespace perfcheck {

int run_nightly_job(const job_request& request) {
  const night_steps steps{request};
  steps.fetch_history();
  steps.require_fit_node();
  steps.require_build();
  return steps.results().conclude(steps.pushing_after([&] {
    steps.measure({});
    steps.push_history();  // the rest may take long, and the job be killed in it
    const temporary_folder scratch;
    const std::filesystem::path confirmed = scratch.path() / "confirmed.json";
    steps.confirm(confirmed);
    steps.explain(confirmed);
    return steps.write_reports({confirmed});
  }));
}

int run_pull_request_job(const job_request& request) {
  require_something_to_merge(request.baseline);
  const temporary_folder scratch;
  job_request on_copy = request;
  on_copy.database = scratch.path() / "copy.db";
  const job_steps steps{on_copy};

  // SQLite makes the copy, so a night that is writing cannot tear it. Without --db there is none to
  // make: the database that this checkout's perfcheck.toml names is the pull request's own choice.
  const std::filesystem::path original = request.database;
  if (exists(original) && !is_empty(original) &&
      steps.call_into(scratch.path() / "imported.txt", {"import", absolute(original)}) != 0) {
    throw job_abandoned{{job_remark_kind::database_not_copied}};
  }
  steps.fetch_history();
  steps.require_fit_node();
  steps.require_build();
  const job_outcome outcome = steps.judge(
      followed_by({"ab", "--baseline", request.baseline, "--merge-base", "--policy-from",
                   as_git_ref(request.baseline, on_copy.database), "--no-build"},
                  request.passed_on));
  steps.profile_regressions(steps.judged());
  return steps.results().conclude(outcome);
}

int run_kernel_diff_job(const job_request& request) {
  require_something_to_merge(request.baseline);
  const job_steps steps{request};
  steps.require_build();
  const job_outcome outcome = steps.compare(followed_by(
      {"diff", "--baseline", request.baseline, "--merge-base", "--no-build"}, request.passed_on));
  return steps.results().conclude(outcome);
}

}  // namespace perfcheck
