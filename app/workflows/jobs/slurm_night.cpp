#include "app/workflows/jobs/slurm_night.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/workflows/jobs/job_checkout.hpp"
#include "app/workflows/jobs/night.hpp"
#include "baselines/model/enum_names.hpp"
#include "baselines/record/quoting.hpp"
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
  // Not --sync: only the login node needs the network and git's credentials.
  command_words words{night.id, std::to_string(request.started), night.commit};
  const auto add = [&](const char* flag, const std::string& value) {
    if (!value.empty()) words = followed_by(words, {flag, value});
  };
  add("--baseline", request.baseline);
  add("--output-dir", steps.results().path());
  add("--wait", std::to_string(request.wait_seconds));
  add("--profiles", std::to_string(request.profile_count));
  add("--budget", request.budget);
  add("--bisect-budget", request.bisect_budget);
  add("--shards", std::to_string(request.shard_count));
  add("--cpu-jobs", request.cpu_options);
  for (const std::string& group : request.groups) words = followed_by(words, {"--group", group});
  words.emplace_back("--");
  script += R"(exec "$PERFCHECK_PROGRAM" job slurm-stage "$1" "$2")";
  for (const std::string& word : followed_by(words, request.passed_on)) {
    script += " " + shell_word(word);
  }
  return script + "\n";
}

// `collect` submits the later stages before it ends, so the queue is never empty between them.
void submit_first_stages(slurm_night& night) {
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
  for (const auto& entry : std::filesystem::directory_iterator{night.folder()}) {
    const std::string name = entry.path().filename();
    if (name.starts_with("collect-") || name.starts_with("conclude-")) {
      last = std::max(last, entry.path());
    }
  }
  if (!last.empty()) print_result(read_file(last));
}

job_outcome await_night(slurm_night& night, const job_steps& steps) {
  const std::filesystem::path script = night.folder() / batch_script_name;
  write_file(script, batch_script_of(night, steps));
  permissions(night.folder(), status(steps.results().path()).permissions());
  try {
    submit_first_stages(night);
    print_note(fmt::format("submitted the jobs named {}; their logs are in {}", night.jobs.name(),
                           night.folder().string()));
    night.jobs.wait();
  } catch (const std::exception&) {
    if (find_on_path("scancel")) night.jobs.cancel();
    remove(script);
    throw;
  }
  remove(script);  // it holds the programs' arguments
  const job_outcome outcome = steps.results().outcome();
  if (outcome == job_outcome::unfinished)
    throw job_abandoned{{job_remark_kind::comparing_job_died}};
  print_concluding_log(night);
  return outcome;
}

}  // namespace

std::string measure_log_name(int group, const std::string& shard) {
  return fmt::format("measure-{}-{}.log", group, shard);
}

std::filesystem::path slurm_night::folder() const {
  return results_folder{request.output_folder}.path() / "slurm" / id;
}

std::string slurm_night::submit(slurm_stage stage, int group, const command_words& sbatch_flags) {
  const std::string name{name_of(stage)};
  const std::string log =
      stage == slurm_stage::measure ? measure_log_name(group, "%a") : name + "-%j.log";
  // The user's options come first, as the last of a kind wins.
  const std::string& options = group == 0 ? request.cpu_options : request.groups.at(group - 1);
  return jobs.submit(followed_by(followed_by(sbatch_words(options), sbatch_flags),
                                 {"--kill-on-invalid-dep=yes",
                                  fmt::format("--output={}/{}", replaced(folder(), "%", "%%"), log),
                                  "--open-mode=append"}),
                     {folder() / batch_script_name, name, std::to_string(group)});
}

int run_slurm_night(const job_request& request) {
  const night_steps steps{request};
  steps.fetch_history();
  slurm_night night{request, random_id().substr(0, 8), checked_out_commit()};
  // Concluded once more, with what became of the push.
  return steps.results().conclude(steps.pushing_after([&] { return await_night(night, steps); }));
}

}  // namespace perfcheck
