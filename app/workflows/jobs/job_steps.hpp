#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <string>
#include <utility>

#include "app/workflows/jobs/comparison_digest.hpp"
#include "app/workflows/jobs/job_request.hpp"
#include "app/workflows/jobs/results_folder.hpp"

namespace perfcheck {

// The steps that the jobs are made of. Each is a perfcheck command in a process of its own, so that
// the job can report one that crashes or is killed. A step that the job needs throws
// `job_abandoned` when it fails.
class job_steps {
 public:
  explicit job_steps(job_request request)
      : request_(std::move(request)), results_(request_.output_folder) {}

  const job_request& request() const { return request_; }
  const results_folder& results() const { return results_; }
  std::map<std::string, std::string> environment() const;

  // Returns the exit code as a shell would give it.
  int call(const command_words& arguments) const;
  // The same, with what it prints going to a file, and no annotations for a CI system.
  int call_into(const std::filesystem::path& file, const command_words& arguments) const;

  // Does nothing without --sync. If it fails, the job goes on and cannot pass.
  void fetch_history() const;
  void require_fit_node() const;
  void require_build() const;
  void measure(const command_words& flags) const;

  // Runs a comparing command, and leaves its Markdown and JSON in the results.
  job_outcome compare(const command_words& arguments) const;
  // The same, with the formats that only timed cases have.
  job_outcome judge(const command_words& arguments) const;
  comparison_digest judged() const;

  // The worst few, each beside its baseline. None changes the outcome.
  void profile_regressions(const comparison_digest& compared) const;

 protected:
  command_words programs_arguments() const;  // from their `--` on

 private:
  bool could_show_secrets() const;

  job_request request_;
  results_folder results_;
};

// The outcome that a comparing command's exit code stands for. Abandons the job on any other.
job_outcome outcome_of_step(const std::string& command, int exit_code);

// Sleeps, and throws `interrupted_error` on a signal.
void pause_job(std::chrono::milliseconds duration);

// What the jobs ask of git. If it refuses the repository, each abandons the job.

std::string checked_out_commit();  // empty outside a repository
std::string checked_out_branch();  // also empty when detached
bool has_uncommitted_changes();

// `baseline` as git knows it: itself, or else the commit that the database pins under that name.
std::string as_git_ref(const std::string& baseline, const std::string& database_path);

// Abandons a checkout that is its own merge base, as it would pass whatever the pull request does.
void require_something_to_merge(const std::string& baseline);

}  // namespace perfcheck
