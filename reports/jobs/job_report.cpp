#include "reports/jobs/job_report.hpp"

#include <fmt/format.h>

#include "baselines/model/enum_names.hpp"
#include "reports/text/escapes.hpp"

namespace perfcheck {

std::string job_remark_text(const job_remark& remark) {
  const std::string subject = markdown_code(remark.subject);
  const std::string command = markdown_code("perfcheck " + remark.subject);
  const std::string shard =
      fmt::format("Shard {} of {} in group {}", remark.shard, remark.shard_count, remark.group);
  using enum job_remark_kind;
  switch (remark.kind) {
    case not_finished:
      return "The job has not finished, so nothing was checked. If it has ended, it died: see its "
             "log.";
    case wrong_command_line: return "The job's command line is wrong, so nothing was measured.";
    case repository_unreadable:
      return "Git cannot read the repository, so nothing was checked; the log says why.";
    case already_merged:
      return "The checkout is already part of the base, so nothing was measured. Check out the "
             "pull request.";
    case database_not_copied: return "The database could not be copied, so nothing was measured.";
    case history_not_fetched:
      return "The history could not be fetched, so this job cannot pass; the log says why.";
    case gpu_busy: return "The GPU stayed busy or throttled, so nothing was measured.";
    case node_unfit: return "`perfcheck doctor` failed, so nothing was measured.";
    case build_failed: return "The build failed, so nothing was measured.";
    case step_failed: return fmt::format("{} ended with exit code {}.", command, remark.exit_code);
    case no_comparison: return command + " wrote no comparison.";
    case checkout_moved:
      return "The checkout moved to another commit during the night, so nothing was judged.";
    case build_job_failed: return "The build failed or died, so nothing was measured.";
    case shard_lost: return fmt::format("{} was lost: see {}.", shard, subject);
    case shard_cut_short: return fmt::format("{} was cut short: see {}.", shard, subject);
    case model_repeated:
      return "Two groups ran on one GPU model, so its shards were repeated: name a model in each "
             "`--group`.";
    case not_confirmed:
      return fmt::format(
          "The job that confirms group {} did not finish, so its stored verdicts stand.",
          remark.group);
    case comparing_job_died:
      return "The job that compares was cancelled or died, so nothing was checked.";
    case shard_repeated: return shard + " was repeated, as Slurm requeued its task.";
    case history_seeded:
      return "There is no baseline yet: tonight's results seed the history, and the next night is "
             "judged against them. If this is not the first night, the database was not kept.";
    case dirty_tree_seeds_nothing:
      return "There is no baseline, and a tree with uncommitted changes never becomes one. Commit "
             "them.";
    case history_read_in_part:
      return "Some files of the history could not be read, and the verdicts lack them; the log "
             "names them.";
    case history_not_pushed:
      return "Tonight's runs could not be pushed, so other machines lack them; the log says why." +
             (remark.subject.empty()
                  ? ""
                  : " Give " + subject +
                        " to `perfcheck import`, then run `perfcheck sync --all`.");
    case bisection_died: return "The step that bisects died; the log says why.";
    case profile_failed: return "A regression could not be profiled; the log says why.";
    case profile_written: return fmt::format("The profile of a regression is in {}.", subject);
  }
  return "";
}

std::string render_job_summary(const job_report& report) {
  std::string text;
  if (!report.problems.empty()) {
    text = fmt::format("## perfcheck job: {}\n\n{}\n\n", name_of(report.outcome),
                       fmt::join(report.problems, "\n\n"));
  }
  text += report.comparison_markdown;
  for (const std::string& note : report.notes) text += "\n" + note + "\n";
  return text;
}

std::string render_job_junit(const job_report& report) {
  // GitLab shows an element's content and not its message.
  const std::string message = xml_text(fmt::format("{}", fmt::join(report.problems, " ")));
  const std::string error =
      message.empty() ? "" : fmt::format(R"(<error message="{0}">{0}</error>)", message);
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="perfcheck job" tests="1" failures="0" errors="{}">
    <testcase classname="perfcheck" name="the job did all its work">{}</testcase>
  </testsuite>
</testsuites>
)",
                     error.empty() ? 0 : 1, error);
}

}  // namespace perfcheck
