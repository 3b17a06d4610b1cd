#include "app/workflows/jobs/slurm_night.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/project/project.hpp"
#include "app/workflows/jobs/comparison_digest.hpp"
#include "app/workflows/jobs/job_steps.hpp"
#include "app/workflows/jobs/night.hpp"
#include "baselines/formats/input_file.hpp"
#include "baselines/formats/record_file.hpp"
#include "baselines/model/enum_names.hpp"
#include "baselines/record/quoting.hpp"
#include "harness/runner/shard_plan.hpp"
#include "support/console.hpp"
#include "support/environment.hpp"
#include "support/error.hpp"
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

std::string required_slurm_variable(const char* name) {
  if (auto value = environment_variable(name)) return *value;
  throw user_error(fmt::format("{} is not set, so Slurm did not start this job", name));
}

// None if the file is absent or damaged.
std::optional<run_header> header_of_shard(const std::filesystem::path& file) {
  try {
    input_file input{file};
    const record first =
        parse_record(input.next_line(record_line_limit_bytes).value_or(""), input.name());
    if (const auto* run = std::get_if<run_record>(&first)) return run->header;
  } catch (const user_error&) {  // importing it says why
  }
  return std::nullopt;
}

// The stages tell each other what happened through files in the night's folder.
class night_stages {
 public:
  explicit night_stages(slurm_night& night) : night_(night), steps_(night.request) {}

  void build() const {
    steps_.require_build();
    // Only now, so that a lost shard of the last night could be run again with its own cases.
    if (exists(next_times_file())) rename(next_times_file(), times_file());
    write_file(built_mark(), "");
  }

  void measure(int group) const {
    const int shard = std::stoi(required_slurm_variable("SLURM_ARRAY_TASK_ID"));
    // A requeued task's last attempt replaces the file, so nothing counts twice.
    if (environment_variable("SLURM_RESTART_COUNT").value_or("0") != "0") {
      write_file(repeated_mark(group, shard), "");
    }
    steps_.require_fit_node();
    steps_.measure({"--shard", fmt::format("{}/{}", shard, night_.request.shard_count), "--output",
                    shard_file(group, shard), "--times", times_of_shard(group, shard)});
  }

  int collect() const {
    require_same_checkout();
    if (!exists(built_mark())) throw job_abandoned{{job_remark_kind::build_job_failed}};
    import_shards();
    keep_times();
    const std::filesystem::path stored = night_.folder() / "stored.json";
    steps_.survey(stored);
    const auto last = submit_confirmations(read_comparison_digest(stored).models_to_examine);
    if (!last) return conclude();
    night_.submit(slurm_stage::conclude, 0, {"--dependency=afterany:" + *last});
    return 0;
  }

  void confirm(int group) const {
    job_request of_model = night_.request;
    of_model.gpu = model_of(group);
    const night_steps steps{of_model};
    steps.require_fit_node();
    steps.confirm(confirmed_file(group));
    remove(unconfirmed_mark(group));
    steps.explain(confirmed_file(group));
  }

  // The stored pairs now override the verdicts that they settled.
  int conclude() const {
    require_same_checkout();
    std::vector<std::filesystem::path> confirmed;
    for (int group = 1; group <= night_.group_count(); ++group) {
      if (exists(unconfirmed_mark(group))) {
        steps_.results().add_problem({.kind = job_remark_kind::not_confirmed, .group = group});
      } else if (exists(confirmed_file(group))) {
        confirmed.push_back(confirmed_file(group));
      }
    }
    return steps_.results().conclude(steps_.write_reports(confirmed));
  }

 private:
  std::filesystem::path built_mark() const { return night_.folder() / "built"; }
  std::filesystem::path shard_file(int group, int shard) const {
    return night_.folder() / fmt::format("shard-{}-{}.jsonl", group, shard);
  }
  std::filesystem::path repeated_mark(int group, int shard) const {
    return shard_file(group, shard) += ".repeated";
  }
  std::filesystem::path times_of_shard(int group, int shard) const {
    return shard_file(group, shard).replace_extension("tsv");
  }
  std::filesystem::path times_file() const {
    const std::string& flag = night_.request.database;
    return shard_times_beside(
        open_project(flag.empty() ? std::nullopt : std::optional{flag}).database_path);
  }
  std::filesystem::path next_times_file() const { return times_file() += ".next"; }
  std::filesystem::path confirmed_file(int group) const {
    return night_.folder() / fmt::format("confirmed-{}.json", group);
  }
  std::filesystem::path unconfirmed_mark(int group) const {
    return night_.folder() / fmt::format("unconfirmed-{}", group);
  }

  void require_same_checkout() const {
    if (checked_out_commit() != night_.commit) {
      throw job_abandoned{{job_remark_kind::checkout_moved}};
    }
  }

  // Empty if all its shards were lost.
  std::string model_of(int group) const {
    for (int shard = 1; shard <= night_.request.shard_count; ++shard) {
      if (const auto header = header_of_shard(shard_file(group, shard))) return header->gpu;
    }
    return "";
  }

  // One file at a time, so that a damaged one costs only itself.
  void import_shard(int group, int shard) const {
    const auto remark = [&](job_remark_kind kind) {
      return job_remark{.kind = kind,
                        .subject = measure_log_name(group, std::to_string(shard)),
                        .group = group,
                        .shard = shard,
                        .shard_count = night_.request.shard_count};
    };
    const results_folder& results = steps_.results();
    if (exists(repeated_mark(group, shard))) {
      results.add_note(remark(job_remark_kind::shard_repeated));
    }
    const std::filesystem::path file = shard_file(group, shard);
    if (!exists(file) || steps_.call({"import", file}) != 0) {
      results.add_problem(remark(job_remark_kind::shard_lost));
    } else if (const auto header = header_of_shard(file); !header || !header->finished) {
      results.add_problem(remark(job_remark_kind::shard_cut_short));
    }
  }

  void import_shards() const {
    std::set<std::string> models;
    bool any_repeated = false;
    for (int group = 1; group <= night_.group_count(); ++group) {
      for (int shard = 1; shard <= night_.request.shard_count; ++shard) import_shard(group, shard);
      const std::string model = model_of(group);
      if (!model.empty() && !models.insert(model).second) any_repeated = true;
    }
    if (any_repeated) steps_.results().add_problem({job_remark_kind::model_repeated});
  }

  // Of the groups that are whole, as part of a group's would skew the split.
  void keep_times() const {
    std::string text;
    for (int group = 1; group <= night_.group_count(); ++group) {
      std::string own;
      bool is_whole = true;
      for (int shard = 1; is_whole && shard <= night_.request.shard_count; ++shard) {
        is_whole = exists(times_of_shard(group, shard));
        if (is_whole) own += read_file(times_of_shard(group, shard));
      }
      if (is_whole) text += own;
    }
    if (!text.empty()) write_file(next_times_file(), text);
  }

  // One after another, as each writes to the database. Returns the id of the last.
  std::optional<std::string> submit_confirmations(const std::set<std::string>& models) const {
    std::optional<std::string> last;
    for (int group = 1; group <= night_.group_count(); ++group) {
      if (!models.contains(model_of(group))) continue;
      write_file(unconfirmed_mark(group), "");
      const std::string after = last.value_or(required_slurm_variable("SLURM_JOB_ID"));
      try {
        last = night_.submit(slurm_stage::confirm, group, {"--dependency=afterany:" + after});
      } catch (const user_error& refusal) {
        print_warning(refusal.what());  // the mark stays, and keeps the night from passing
      }
    }
    return last;
  }

  slurm_night& night_;
  night_steps steps_;
};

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

int run_slurm_stage(slurm_night night, slurm_stage stage, int group) {
  if (!is_directory(night.folder())) throw user_error("a later job has replaced this night");
  const night_stages stages{night};
  try {
    switch (stage) {
      case slurm_stage::build: stages.build(); break;
      case slurm_stage::measure: stages.measure(group); break;
      case slurm_stage::confirm: stages.confirm(group); break;
      case slurm_stage::collect: return stages.collect();
      case slurm_stage::conclude: return stages.conclude();
    }
  } catch (const job_abandoned& abandoned) {
    if (stage == slurm_stage::collect || stage == slurm_stage::conclude) {
      return results_folder{night.request.output_folder}.abandon(abandoned);
    }
    // Only for its log: a later stage sees what is missing, also when this one is killed.
    throw user_error(job_remark_text(abandoned.problem));
  }
  return 0;
}

}  // namespace perfcheck
