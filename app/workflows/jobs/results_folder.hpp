#pragma once

#include <filesystem>
#include <string>

#include "reports/jobs/job_report.hpp"

namespace perfcheck {

constexpr const char* unsynced_runs_name = "unsynced.jsonl";

// Thrown by a step after which the job cannot go on.
struct job_abandoned {
  job_remark problem;
  job_outcome outcome = job_outcome::error;
};

// The folder of a job's reports. It says "unfinished" from the start, and only `conclude` says
// otherwise, so a job that is killed at any point leaves nothing that looks green. All its state is
// in files, as a night on a cluster is several processes.
class results_folder {
 public:
  explicit results_folder(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  bool holds_results() const;
  job_outcome outcome() const;
  bool has_problem(const job_remark& problem) const;

  // Replaces the last job's reports. Throws if the folder holds something else.
  void start() const;
  void add_problem(const job_remark& problem) const;  // the job can then no longer pass
  void add_note(const job_remark& note) const;

  // Both publish the outcome, and return its exit code.
  int conclude(job_outcome outcome) const;
  int abandon(const job_abandoned& abandoned) const;

 private:
  std::string text_of(const char* name) const;  // empty if there is no such file
  void append(const char* name, const job_remark& remark) const;
  void publish(const job_report& report) const;

  std::filesystem::path path_;
};

}  // namespace perfcheck
