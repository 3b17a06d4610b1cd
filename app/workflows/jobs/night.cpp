#include "app/workflows/jobs/night.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/workflows/compare/origins.hpp"
#include "app/workflows/jobs/comparison_digest.hpp"
#include "app/workflows/jobs/job_steps.hpp"
#include "baselines/record/dates.hpp"
#include "support/files.hpp"

namespace perfcheck {
namespace {

constexpr int clock_skew_seconds = 60;  // between the nodes of a cluster

}  // namespace

// An earlier night may have measured the same commit, and must not stand in for this one. Whatever
// a night leaves uncommitted is the work of its build or its scripts, and so the branch's.
command_words night_steps::about_tonight(const std::string& command) const {
  const auto age_seconds =
      std::max<timestamp_us>(current_time() - request().started, 0) / microseconds_per_second;
  command_words words{
      command,          "--baseline", request().baseline,
      "--as-committed", "--max-age",  fmt::format("{}s", age_seconds + clock_skew_seconds)};
  if (!request().gpu.empty()) words = followed_by(words, {"--gpu", request().gpu});
  return followed_by(words, programs_arguments());
}

command_words night_steps::comparison_with(const command_words& flags) const {
  command_words all = followed_by(flags, request().programs);
  if (!request().budget.empty()) all = followed_by(all, {"--budget", request().budget});
  return with_flags(about_tonight("compare"), followed_by(all, {"--no-build"}));
}

int night_steps::compare_into(const std::filesystem::path& file, const command_words& flags) const {
  return call_into(file, comparison_with(followed_by(flags, {"--format", "json"})));
}

void night_steps::survey(const std::filesystem::path& file) const {
  outcome_of_step("compare", compare_into(file, {}));
}

void night_steps::confirm(const std::filesystem::path& file) const {
  outcome_of_step("compare", compare_into(file, {"--confirm"}));
}

void night_steps::explain(const std::filesystem::path& file) const {
  const comparison_digest confirmed = read_comparison_digest(file);
  profile_regressions(confirmed);
  if (!confirmed.lacks_culprit || parse_bisect_budget(request().bisect_budget) == 0) return;
  const int exit_code = compare_into("/dev/null", {"--bisect-budget", request().bisect_budget});
  if (exit_code != exit_code_of(job_outcome::fail))
    results().add_note({job_remark_kind::bisection_died});
}

job_outcome night_steps::write_reports(const std::vector<std::filesystem::path>& earlier) const {
  command_words flags;
  for (const std::filesystem::path& file : earlier)
    flags = followed_by(flags, {"--notes-of", file});
  const job_outcome outcome = judge(comparison_with(flags));
  if (judged().lacks_baseline && !results().has_problem({job_remark_kind::history_not_fetched})) {
    results().add_note({has_uncommitted_changes() ? job_remark_kind::dirty_tree_seeds_nothing
                                                  : job_remark_kind::history_seeded});
  }
  const int exit_code =
      call(with_flags(about_tonight("report"), {"--output", results().path() / "report.html"}));
  if (exit_code != 0) throw job_abandoned{{job_remark_kind::step_failed, "report", exit_code}};
  return outcome;
}

bool night_steps::push_history() const {
  if (request().remote.empty()) return true;
  const std::filesystem::path unsynced = results().path() / unsynced_runs_name;
  if (call({"sync", request().remote, "--all"}) == 0) {
    remove(unsynced);
    return true;
  }
  const timestamp_us since = request().started - clock_skew_seconds * microseconds_per_second;
  call({"export", "--since", format_timestamp(since), "--output", unsynced});
  return false;
}

job_outcome night_steps::pushing_after(const std::function<job_outcome()>& work) const {
  const auto push = [&] {
    if (push_history()) return;
    results().add_note({job_remark_kind::history_not_pushed,
                        exists(results().path() / unsynced_runs_name) ? unsynced_runs_name : ""});
  };
  job_outcome outcome{};
  try {
    outcome = work();
  } catch (...) {
    push();
    throw;
  }
  push();
  return outcome;
}

}  // namespace perfcheck
