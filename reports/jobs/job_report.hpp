#pragma once

#include <array>
#include <string>
#include <vector>

// A CI job's report on itself: its outcome, problems and notes.
namespace perfcheck {

enum class job_remark_kind {
  // Problems: something went unchecked. A comment names the fields that are set.
  not_finished,
  wrong_command_line,
  repository_unreadable,
  already_merged,
  database_not_copied,
  history_not_fetched,
  gpu_busy,
  node_unfit,
  build_failed,
  step_failed,    // subject (the command), exit_code
  no_comparison,  // subject (the command)
  checkout_moved,
  build_job_failed,
  shard_lost,       // group, shard, shard_count, subject (the log)
  shard_cut_short,  // likewise
  model_repeated,
  not_confirmed,  // group
  comparing_job_died,
  // Notes, which change no outcome.
  shard_repeated,  // group, shard, shard_count
  history_seeded,
  dirty_tree_seeds_nothing,
  history_read_in_part,
  history_not_pushed,  // subject (the file of tonight's runs; empty if there is none)
  bisection_died,
  profile_failed,
  profile_written,  // subject (the file)
};

// What a CI job has to say of itself, beside its comparison.
struct job_remark {
  job_remark_kind kind = job_remark_kind::not_finished;
  std::string subject;
  int exit_code = 0;
  int group = 0;  // from 1, like the shard
  int shard = 0;
  int shard_count = 0;
};

// One line of Markdown, which also reads as plain text.
std::string job_remark_text(const job_remark& remark);

enum class job_outcome { pass, fail, error, unknown, unfinished };
constexpr auto names_of(job_outcome) {
  return std::array{"pass", "fail", "error", "unknown", "unfinished"};
}
constexpr int exit_code_of(job_outcome outcome) {
  return std::array{0, 1, 2, 3, 2}[static_cast<std::size_t>(outcome)];
}

struct job_report {
  job_outcome outcome = job_outcome::unfinished;
  std::vector<std::string> problems;  // from `job_remark_text`, like the notes
  std::vector<std::string> notes;
  std::string comparison_markdown;  // empty if the job did not get that far
};

std::string render_job_summary(const job_report& report);
// One test, which has an error if the job had a problem. The cases are in a file of their own.
std::string render_job_junit(const job_report& report);

}  // namespace perfcheck
