#include "app/workflows/jobs/slurm_client.hpp"

#include <unistd.h>

#include <algorithm>

#include "app/workflows/jobs/job_steps.hpp"
#include "support/console.hpp"
#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

constexpr int most_unanswered_polls = 20;
constexpr int longest_poll_pause_seconds = 30;

// Users keep filters for squeue and scancel in their environment, which would hide the night's
// jobs. Of sbatch's defaults, one would make a job wait for its successor, and one would repeat it.
bool would_misdirect_slurm(std::string_view name) {
  return name.starts_with("SQUEUE_") || name.starts_with("SCANCEL_") || name == "SBATCH_WAIT" ||
         name == "SBATCH_ARRAY_INX";
}

process_result call_slurm(const command_words& arguments) {
  process_request request{.arguments = arguments, .inherit_environment = false};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos || would_misdirect_slurm(text.substr(0, equals))) continue;
    request.environment.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  process_result result = run_process(request);
  for (const std::string& line : split(result.err, '\n')) print_note(line);
  return result;
}

}  // namespace

std::string submit_to_slurm(const command_words& sbatch_arguments) {
  const process_result result = call_slurm(followed_by({"sbatch", "--parsable"}, sbatch_arguments));
  const std::vector<std::string> lines = split(result.out, '\n');
  if (!result.succeeded() || lines.empty()) {
    throw user_error("Slurm did not take a job: sbatch " + result.describe());
  }
  // "ID" or "ID;CLUSTER", after whatever a site's wrapper prints.
  return lines.back().substr(0, lines.back().find(';'));
}

void wait_for_slurm_jobs(const std::string& name) {
  for (int polls = 0, unanswered = 0; unanswered < most_unanswered_polls; ++polls) {
    const process_result queue =
        call_slurm({"squeue", "--noheader", "--all", "--name=" + name, "--format=%i"});
    if (queue.succeeded() && trim(queue.out).empty()) return;
    unanswered = queue.succeeded() ? 0 : unanswered + 1;
    // A short night ends promptly, and a long one spares the controller.
    pause_job(std::chrono::seconds{std::min(1 + polls / 10, longest_poll_pause_seconds)});
  }
  throw user_error("squeue does not answer");
}

void cancel_slurm_jobs(const std::string& name) { call_slurm({"scancel", "--name=" + name}); }

}  // namespace perfcheck
