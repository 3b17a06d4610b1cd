#include <fmt/format.h>

#include <algorithm>

#include "app/cli/command.hpp"
#include "app/project/quantities.hpp"
#include "app/workflows/compare/origins.hpp"
#include "app/workflows/jobs/job_steps.hpp"
#include "app/workflows/jobs/node_jobs.hpp"
#include "app/workflows/jobs/results_folder.hpp"
#include "app/workflows/jobs/slurm_client.hpp"
#include "app/workflows/jobs/slurm_night.hpp"
#include "baselines/model/enum_names.hpp"
#include "baselines/record/dates.hpp"
#include "support/console.hpp"
#include "support/environment.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"

namespace perfcheck {
namespace {

struct job_definition {
  const char* name;
  const char* purpose;
  const char* example;             // its flags
  const char* passes_on_to;        // the command that gets what follows `--`
  bool judges_a_branch;            // else a pull request, whose base must be named
  int (*run)(const job_request&);  // returns the exit code, or throws `job_abandoned`
};

constexpr job_definition nightly_job{
    "nightly",
    "Measure this checkout, judge it against its branch's history, and confirm, profile and "
    "bisect what regressed",
    "--sync origin --device all -- --rounds 20",
    "run",
    true,
    run_nightly_job};
constexpr job_definition pull_request_job{
    "pull-request",
    "Measure this checkout in pairs with its merge base, by the thresholds of the branch that it "
    "is to join. It works on a copy of the database",
    "--baseline origin/main --profiles 0 -- --budget 5m",
    "ab",
    false,
    run_pull_request_job};
constexpr job_definition kernel_diff_job{
    "kernel-diff",
    "Compare this checkout's kernels with those of its merge base, without a GPU",
    "--baseline origin/main -- build/libkernels.so --fail-on spills",
    "diff",
    false,
    run_kernel_diff_job};
constexpr job_definition slurm_job{
    "slurm",
    "Submit a night to Slurm and wait for it. The checkout, the database and the reports must be "
    "on a file system that the nodes share",
    "--shards 8 --group '--gpus=h100:1 --time=30' --group '--gpus=a100:1 --time=30'",
    "run",
    true,
    run_slurm_night};

job_request& add_job_flags(command& self, const job_definition& job) {
  auto& request = self.state<job_request>();
  self.add({"--baseline", &request.baseline,
            job.judges_a_branch ? "The branch whose history this is (default: the one checked out)"
                                : "The branch to be merged into. Required",
            "REF"});
  self.add({"--output-dir", &request.output_folder,
            "Where the reports go (default: perfcheck-results)", "DIR"});
  self.pass_through(request.passed_on);
  if (&job == &kernel_diff_job) return request;

  request.database = environment_variable("PERFCHECK_DB").value_or("");
  request.device = environment_variable("PERFCHECK_DEVICE").value_or("");
  self.add({"--db", &request.database,
            "The results database (default: PERFCHECK_DB, or as perfcheck chooses)", "PATH"});
  self.add({"--sync", &request.remote,
            "Fetch the history from this git remote. Only a night pushes its runs there",
            "REMOTE"});
  self.add(
      {"--device", &request.device, "As for `run` (default: PERFCHECK_DEVICE, or 0)", "DEVICE"});
  self.add({"--wait", &request.wait_seconds,
            "How long to wait for a busy or throttled GPU (default: 300)", "SECONDS"});
  self.add(
      {"--profiles", &request.profile_count, "Profile at most N regressions (default: 3)", "N"});
  if (!job.judges_a_branch) return request;

  self.add({"--budget", &request.budget,
            "How long undecided cases are measured in pairs, to confirm and in each step of a "
            "bisection (default: 60s)",
            "DURATION"});
  self.add({"--bisect-budget", &request.bisect_budget,
            "How long new findings are bisected; 0 for not at all (default: 20m)", "DURATION"});
  if (&job == &nightly_job) {
    self.add({"--gpu", &request.gpu,
              "Judge only this GPU model, where each model has a job of its own", "MODEL"});
    return request;
  }
  self.add({"--group", &request.groups,
            "sbatch's options for one GPU of one model; repeatable (default: --gpus=1)",
            "OPTIONS"});
  self.add(
      {"--shards", &request.shard_count, "The tasks that share a model's cases (default: 1)", "N"});
  self.add({"--cpu-jobs", &request.cpu_options, "sbatch's options for the jobs that need no GPU",
            "OPTIONS"});
  return request;
}

// Checks what the parser cannot, before hours are spent, and fills in the rest.
void complete_job_request(job_request& request, command& passed_on_to) {
  request.program = environment_variable("PERFCHECK_PROGRAM")
                        .value_or(std::filesystem::read_symlink("/proc/self/exe"));
  request.started = current_time();
  request.programs = passed_on_to.arguments_for(
      {"EXE", "--read", "--timeout", "--no-footprints", "--common-library"}, request.passed_on);
  if (!request.budget.empty()) parse_seconds(request.budget, "--budget");
  parse_bisect_budget(request.bisect_budget);
  if (request.shard_count == 0) throw user_error("--shards must be at least 1");
  if (request.groups.empty()) request.groups = {"--gpus=1"};
  for (const std::string& options : followed_by(request.groups, {request.cpu_options}))
    sbatch_words(options);
}

// Not from the parser, in which `--baseline $UNSET --output-dir DIR` swallows the flag.
std::string output_folder_among(const command_words& arguments) {
  std::string folder = job_request{}.output_folder;
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    if (*word == "--output-dir") folder = word + 1 == arguments.end() ? "" : word[1];
    if (word->starts_with("--output-dir=")) folder = word->substr(word->find('=') + 1);
  }
  return folder;
}

int refuse_job(const job_definition& job, const std::string& folder, std::string_view cause) {
  print_note(fmt::format("error: {}; see `perfcheck-{} --help`", cause, job.name));
  if (folder.empty()) return 2;
  // The last job's reports would otherwise pass for this one's.
  const results_folder results{folder};
  if (!results.holds_results()) return 2;
  results.start();
  return results.abandon({{job_remark_kind::wrong_command_line}});
}

int run_job(const job_definition& job, job_request& request, command& program) {
  try {
    complete_job_request(request, *program.find_subcommand(job.passes_on_to));
  } catch (const user_error& wrong) {
    return refuse_job(job, request.output_folder, wrong.what());
  }
  const results_folder results{request.output_folder};
  results.start();
  try {
    if (request.baseline.empty() && job.judges_a_branch) request.baseline = checked_out_branch();
    if (!request.baseline.empty()) return job.run(request);
  } catch (const job_abandoned& abandoned) {
    return results.abandon(abandoned);
  }
  return refuse_job(job, results.path(),
                    job.judges_a_branch ? "no branch is checked out, so name it with --baseline"
                                        : "--baseline is required");
}

int unless_stopped(const std::function<int()>& work) {
  const interrupt_scope interrupts;
  try {
    return work();
  } catch (const interrupted_error&) {
    print_note("stopped by a signal");
    return exit_code_of(job_outcome::unfinished);
  }
}

void add_job(command& program, command& jobs, const job_definition& job) {
  command& self = jobs.subcommand(
      job.name, fmt::format("{}. What follows `--` goes to `{}`", job.purpose, job.passes_on_to));
  job_request& request = add_job_flags(self, job);
  self.example(fmt::format("perfcheck-{} {}", job.name, job.example));
  self.on_run_as_job([&] { return unless_stopped([&] { return run_job(job, request, program); }); },
                     [&job](const command_words& arguments, const std::string& cause) {
                       return refuse_job(job, output_folder_among(arguments), cause);
                     });
}

// What a night's batch script calls.
void add_slurm_stage(command& program, command& jobs) {
  command& self = jobs.subcommand("slurm-stage", "");
  auto& stage = self.state<std::string>();
  auto& group = self.state<int>();
  auto& id = self.state<std::string>();
  auto& commit = self.state<std::string>();
  auto& started = self.state<std::string>();
  const auto stages = names_of(slurm_stage{});
  self.add({"STAGE", &stage, "", "", {stages.begin(), stages.end()}, true});
  self.add({"GROUP", &group});
  self.add({"NIGHT", &id});
  self.add({"STARTED", &started});
  self.add({"COMMIT", &commit});
  job_request& request = add_job_flags(self, slurm_job);
  self.on_run_as_job(
      [&] {
        complete_job_request(request, *program.find_subcommand("run"));
        request.started = std::stoll(started);
        return unless_stopped([&] {
          return run_slurm_stage({request, id, commit}, *enum_named<slurm_stage>(stage), group);
        });
      },
      nullptr);
}

}  // namespace

void add_job_command(command& program) {
  command& jobs = program.subcommand(
      "job", "Run a CI job. Exits 0 for pass, 1 for fail, 2 for an error and 3 for unknown");
  jobs.explain(
      "Each [job](guides/ci.md) also has a script that only calls this command: "
      "`perfcheck-nightly` is `perfcheck job nightly`. Flags go after the job's name. If one is "
      "repeated, its last value counts. An empty value is refused, except for `--group`.");
  jobs.example("perfcheck job nightly --baseline main");
  jobs.example("perfcheck job pull-request --help");
  for (const job_definition* job : {&nightly_job, &pull_request_job, &kernel_diff_job, &slurm_job})
    add_job(program, jobs, *job);
  add_slurm_stage(program, jobs);
}

}  // namespace perfcheck
