#include "app/commands/job.hpp"

#include <fmt/format.h>

#include "app/cli/command.hpp"
#include "app/commands/job_flags.hpp"
#include "app/workflows/jobs/job_checkout.hpp"
#include "app/workflows/jobs/node_jobs.hpp"
#include "app/workflows/jobs/results_folder.hpp"
#include "app/workflows/jobs/slurm_stages.hpp"
#include "baselines/model/enum_names.hpp"
#include "baselines/record/dates.hpp"
#include "support/console.hpp"
#include "support/environment.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"

namespace perfcheck {
namespace {

const job_definition nightly_job{
    .name = "nightly",
    .purpose =
        "Measure this checkout, judge it against its branch's history, confirm and profile what\n"
        "regressed, and write the reports. Exits 0 for pass, 1 for fail, 2 for an error and 3\n"
        "for unknown.",
    .operands = "[OPTIONS] [-- FLAGS OF `perfcheck run`]",
    .judges_a_branch = true,
    .flags = {"--db", "--device", "--wait", "--profiles", "--gpu", "--budget"},
    .examples = {"--db /var/lib/perfcheck/results.db",
                 "--baseline main --device all -- --rounds 20"},
    .run = run_nightly_job};

const job_definition pull_request_job{
    .name = "pull-request",
    .purpose =
        "Measure this checkout in pairs with its merge base, by the thresholds of the branch\n"
        "that it is to join. It works on a copy of the database. Exits 0 for pass, 1 for fail,\n"
        "2 for an error and 3 for unknown.",
    .operands = "--baseline REF [OPTIONS] [-- FLAGS OF `perfcheck ab`]",
    .flags = {"--db", "--device", "--wait", "--profiles"},
    .examples = {"--baseline origin/main", "--baseline origin/main --profiles 0 -- --budget 5m"},
    .run = run_pull_request_job};

const job_definition kernel_diff_job{
    .name = "kernel-diff",
    .purpose =
        "Compare this checkout's kernels with those of its merge base, on a runner without a\n"
        "GPU. Exits 0, or 1 for what --fail-on names, 2 for an error and 3 for unknown.",
    .operands = "--baseline REF [OPTIONS] [-- FILES AND FLAGS OF `perfcheck diff`]",
    .examples = {"--baseline origin/main",
                 "--baseline origin/main -- build/libkernels.so --fail-on spills"},
    .run = run_kernel_diff_job};

const job_definition slurm_job{
    .name = "slurm",
    .purpose =
        "Submit a night to Slurm and wait for it: a build, a job array for each GPU model, and\n"
        "a job that imports the shards and compares. The checkout, the database and the reports\n"
        "must be on a file system that the nodes share. Exits 0 for pass, 1 for fail, 2 for an\n"
        "error and 3 for unknown.",
    .operands = "[OPTIONS] [-- FLAGS OF `perfcheck run`]",
    .judges_a_branch = true,
    .flags = {"--db", "--device", "--wait", "--profiles", "--group", "--shards", "--cpu-jobs",
              "--budget"},
    .examples = {"--shards 8 --group '--gpus=h100:1 --time=30' --group '--gpus=a100:1 --time=30'"},
    .run = run_slurm_night};

job_request job_request_from_environment() {
  return {.program = environment_variable("PERFCHECK_PROGRAM")
                         .value_or(std::filesystem::read_symlink("/proc/self/exe")),
          .started = current_time(),
          .database = environment_variable("PERFCHECK_DB").value_or(""),
          .device = environment_variable("PERFCHECK_DEVICE").value_or("")};
}

int refuse_job(const job_definition& job, const std::filesystem::path& folder,
               std::string_view cause) {
  print_note(fmt::format("error: {}; see `perfcheck-{} --help`", cause, job.name));
  if (folder.empty()) return 2;
  // The last job's reports would otherwise pass for this one's.
  const results_folder results{folder};
  if (!results.holds_results()) return 2;
  results.start();
  return results.abandon({{job_remark_kind::wrong_command_line}});
}

int run_job(const job_definition& job, const command_words& arguments) {
  job_request request = job_request_from_environment();
  try {
    if (!parse_job_flags(job, arguments, request)) {
      print_result(job_help(job));
      return 0;
    }
  } catch (const user_error& wrong) {
    return refuse_job(job, output_folder_among(arguments), wrong.what());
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

// What a night's batch script calls: STAGE GROUP FOLDER COMMIT STARTED, and the night's flags.
int run_batch_job(const command_words& arguments) {
  constexpr std::ptrdiff_t operands = 5;
  const auto stage =
      std::ssize(arguments) > operands ? enum_named<slurm_stage>(arguments[0]) : std::nullopt;
  if (!stage) throw user_error("slurm-stage is only for the jobs that perfcheck-slurm submits");
  slurm_night night{job_request_from_environment(), arguments[2], arguments[3]};
  night.request.started = std::stoll(arguments[4]);
  parse_job_flags(slurm_job, {arguments.begin() + operands, arguments.end()}, night.request);
  return run_slurm_stage(night, *stage, std::stoi(arguments[1]));
}

}  // namespace

std::optional<int> execute_job(const std::vector<std::string>& arguments) {
  if (arguments.size() < 2 || arguments[0] != "job" || arguments[1].starts_with('-')) {
    return std::nullopt;
  }
  const command_words rest{arguments.begin() + 2, arguments.end()};
  const interrupt_scope interrupts;
  try {
    for (const job_definition* job :
         {&nightly_job, &pull_request_job, &kernel_diff_job, &slurm_job}) {
      if (job->name == arguments[1]) return run_job(*job, rest);
    }
    if (arguments[1] == "slurm-stage") return run_batch_job(rest);
  } catch (const interrupted_error&) {
    print_note("stopped by a signal");
    return exit_code_of(job_outcome::unfinished);
  }
  throw user_error(fmt::format("there is no job '{}'; see `perfcheck job --help`", arguments[1]));
}

// Only for --help: `execute_job` takes every call that names a job.
void add_job_command(command& program) {
  command& job = program.subcommand(
      "job", "Run a CI job: nightly, pull-request, kernel-diff or slurm. Each has its own --help");
  job.example("perfcheck job nightly --baseline main");
  job.example("perfcheck job pull-request --help");
}

}  // namespace perfcheck
