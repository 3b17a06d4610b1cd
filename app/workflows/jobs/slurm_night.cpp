#include "app/workflows/jobs/slurm_night.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/workflows/jobs/job_checkout.hpp"
#include "app/workflows/jobs/job_steps.hpp"
#include "app/workflows/jobs/slurm_client.hpp"
#include "baselines/model/enum_names.hpp"
#include "baselines/record/shell_word.hpp"
#include "support/console.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

constexpr const char* batch_script_name = "job.sh";

// Takes a stage and a group. It holds all settings, as `--export=NONE` passes no variable on.
std::string batch_script_of(const slurm_night& night, const job_steps& steps) {
  const job_request& request = night.request;
  std::string script = "#!/bin/sh\n";
  for (const auto& [name, value] : steps.environment()) {
    script += fmt::format("export {}={}\n", name, shell_word(value));
  }
  command_words words = followed_by({night.folder, night.commit, std::to_string(request.started)},
                                    request.typed_flags);
  words = followed_by(
      words, {"--baseline", request.baseline, "--output-dir", steps.results().path(), "--"});
  script += R"(exec "$PERFCHECK_PROGRAM" job slurm-stage "$1" "$2")";
  for (const std::string& word : followed_by(words, request.passed_on)) {
    script += " " + shell_word(word);
  }
  return script + "\n";
}

// `collect` submits the later stages before it ends, so the queue is never empty between them.
void submit_first_stages(const slurm_night& night) {
  const std::string build = night.submit(slurm_stage::build, 0, {});
  std::string all = build;
  for (int group = 1; group <= night.group_count(); ++group) {
    all += ":" + night.submit(slurm_stage::measure, group,
                              {fmt::format("--array=1-{}", night.request.shard_count),
                               "--dependency=afterok:" + build});
  }
  night.submit(slurm_stage::collect, 0, {"--dependency=afterany:" + all});
}

void print_concluding_log(const slurm_night& night) {
  std::filesystem::path last;  // `conclude` sorts after `collect`
  for (const auto& entry : std::filesystem::directory_iterator{night.folder}) {
    const std::string name = entry.path().filename();
    if (name.starts_with("collect-") || name.starts_with("conclude-")) {
      last = std::max(last, entry.path());
    }
  }
  if (!last.empty()) print_result(read_file(last));
}

}  // namespace

std::string measure_log_name(int group, const std::string& shard) {
  return fmt::format("measure-{}-{}.log", group, shard);
}

std::string slurm_night::submit(slurm_stage stage, int group,
                                const command_words& sbatch_flags) const {
  const std::string name{name_of(stage)};
  const std::string log =
      stage == slurm_stage::measure ? measure_log_name(group, "%a") : name + "-%j.log";
  // The user's options come first, as the last of a kind wins.
  const command_words& options = group == 0 ? request.cpu_options : request.groups.at(group - 1);
  return submit_to_slurm(
      followed_by(followed_by(options, sbatch_flags),
                  {"--job-name=" + job_name(), "--kill-on-invalid-dep=yes",
                   fmt::format("--output={}/{}", replaced(folder, "%", "%%"), log),
                   "--open-mode=append", folder / batch_script_name, name, std::to_string(group)}));
}

int run_slurm_night(const job_request& request) {
  const job_steps steps{request};
  const results_folder& results = steps.results();
  const slurm_night night{request, results.path() / "slurm" / random_id().substr(0, 8),
                          checked_out_commit()};
  write_file(night.folder / batch_script_name, batch_script_of(night, steps));
  permissions(night.folder, status(results.path()).permissions());
  try {
    submit_first_stages(night);
    print_note(fmt::format("submitted the jobs named {}; their logs are in {}", night.job_name(),
                           night.folder.string()));
    wait_for_slurm_jobs(night.job_name());
  } catch (const std::exception&) {
    if (find_on_path("scancel")) cancel_slurm_jobs(night.job_name());
    remove(night.folder / batch_script_name);
    throw;
  }
  remove(night.folder / batch_script_name);  // it holds the programs' arguments
  if (results.outcome() == job_outcome::unfinished) {
    throw job_abandoned{{job_remark_kind::comparing_job_died}};
  }
  print_concluding_log(night);
  return exit_code_of(results.outcome());
}

}  // namespace perfcheck
