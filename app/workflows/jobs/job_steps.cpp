#include "app/workflows/jobs/job_steps.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "app/project/project.hpp"
#include "baselines/git/repository.hpp"
#include "baselines/store/database.hpp"
#include "support/console.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/interrupt.hpp"
#include "support/process.hpp"
#include "support/secrets.hpp"

namespace perfcheck {
namespace {

constexpr std::chrono::seconds pause_between_doctors{20};
constexpr std::chrono::seconds time_to_store_results{60};  // for a step that is told to stop

int exit_code_of_step(const command_words& command_line,
                      const std::map<std::string, std::string>& environment, int output) {
  print_note(fmt::format("running `perfcheck {}`", command_line.at(1)));
  try {
    const process_result result = run_process({.arguments = command_line,
                                               .environment = environment,
                                               .output = process_output::show,
                                               .shown_stdout = output,
                                               .time_to_stop = time_to_store_results});
    throw_if_interrupted();  // the signal that ended the step may have been for the whole job
    return result.ending == process_ending::exited ? result.code : 128 + result.code;
  } catch (const user_error& not_started) {
    print_note(std::string{"error: "} + not_started.what());
    return 127;
  }
}

[[noreturn]] void abandon_after_step(const std::string& command, int exit_code) {
  throw job_abandoned{{job_remark_kind::step_failed, command, exit_code}};
}

std::filesystem::path next_profile_name(const std::filesystem::path& results) {
  for (int number = 1;; ++number) {
    std::filesystem::path name = fmt::format("profiles/regression-{}.txt", number);
    if (!exists(results / name)) return name;
  }
}

std::optional<repository> repository_of_job() {
  try {
    return repository::containing(std::filesystem::current_path());
  } catch (const user_error& cause) {
    print_note(std::string{"error: "} + cause.what());
    throw job_abandoned{{job_remark_kind::repository_unreadable}};
  }
}

}  // namespace

job_outcome outcome_of_step(const std::string& command, int exit_code) {
  for (const job_outcome outcome : {job_outcome::pass, job_outcome::fail, job_outcome::unknown}) {
    if (exit_code == exit_code_of(outcome)) return outcome;
  }
  abandon_after_step(command, exit_code);
}

void pause_job(std::chrono::milliseconds duration) {
  const auto end = std::chrono::steady_clock::now() + duration;
  while (std::chrono::steady_clock::now() < end) {
    throw_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds{50});
  }
}

std::map<std::string, std::string> job_steps::environment() const {
  return {{"PERFCHECK_PROGRAM", request_.program},
          {"PERFCHECK_DB", request_.database},
          {"PERFCHECK_DEVICE", request_.device}};
}

int job_steps::call(const command_words& arguments) const {
  return exit_code_of_step(followed_by({request_.program}, arguments), environment(),
                           STDOUT_FILENO);
}

int job_steps::call_into(const std::filesystem::path& file, const command_words& arguments) const {
  auto variables = environment();
  variables["GITHUB_ACTIONS"] = "false";
  int exit_code = 0;
  write_file(file, [&](int output) {
    exit_code = exit_code_of_step(followed_by({request_.program}, arguments), variables, output);
  });
  return exit_code;
}

void job_steps::fetch_history() const {
  if (request_.remote.empty()) return;
  const int exit_code = call({"sync", request_.remote, "--read-only", "--strict"});
  if (exit_code == exit_code_of(job_outcome::unknown)) {
    results_.add_note({job_remark_kind::history_read_in_part});
  } else if (exit_code != 0) {
    results_.add_problem({job_remark_kind::history_not_fetched});
  }
}

void job_steps::require_fit_node() const {
  using namespace std::chrono;
  const auto deadline = steady_clock::now() + seconds{request_.wait_seconds};
  while (const int exit_code = call({"doctor"})) {
    if (exit_code != exit_code_of(job_outcome::unknown)) {
      throw job_abandoned{{job_remark_kind::node_unfit}};
    }
    const auto left = duration_cast<milliseconds>(deadline - steady_clock::now());
    if (left.count() <= 0) throw job_abandoned{{job_remark_kind::gpu_busy}, job_outcome::unknown};
    pause_job(std::min<milliseconds>(left, pause_between_doctors));
  }
}

void job_steps::require_build() const {
  if (call({"build", "--verbose"}) != 0) throw job_abandoned{{job_remark_kind::build_failed}};
}

void job_steps::measure(const command_words& flags) const {
  const int exit_code =
      call(followed_by(followed_by({"run", "--no-build"}, flags), request_.passed_on));
  // 1 is a failed case, which the comparison reports.
  if (exit_code > 1) abandon_after_step("run", exit_code);
}

command_words job_steps::programs_arguments() const {
  return {std::ranges::find(request_.passed_on, "--"), request_.passed_on.end()};
}

job_outcome job_steps::compare(const command_words& arguments) const {
  const std::filesystem::path json = results_.path() / "comparison.json";
  const std::filesystem::path markdown = results_.path() / "comparison.md";
  const command_words words = with_flags(arguments, {"--output", "markdown=" + markdown.string(),
                                                     "--output", "json=" + json.string()});
  const job_outcome outcome = outcome_of_step(words.front(), call(words));
  if (!exists(json) || is_empty(json)) {
    throw job_abandoned{{job_remark_kind::no_comparison, words.front()}};
  }
  return outcome;
}

job_outcome job_steps::judge(const command_words& arguments) const {
  return compare(
      with_flags(arguments, {"--output", "tsv=" + (results_.path() / "comparison.tsv").string(),
                             "--output", "junit=" + (results_.path() / "cases.xml").string()}));
}

comparison_digest job_steps::judged() const {
  return read_comparison_digest(results_.path() / "comparison.json");
}

bool job_steps::could_show_secrets() const {
  command_words names = programs_arguments();
  for (const configured_benchmark& each : open_project(std::nullopt).config.benchmarks) {
    names = followed_by(names, each.arguments);
    for (const auto& [name, value] : each.environment) names.push_back(name + "=" + value);
  }
  return std::ranges::any_of(names, [](const std::string& word) {
    return names_a_secret(word.substr(0, word.find('='))) || holds_a_token(word);
  });
}

void job_steps::profile_regressions(const comparison_digest& compared) const {
  int left = request_.profile_count;
  for (const regressed_case& slower : compared.slower_cases) {
    if (left-- == 0) return;
    const std::string device = request_.device == "all" ? slower.card : request_.device;
    const std::filesystem::path name = next_profile_name(results_.path());
    const std::filesystem::path text = results_.path() / name;
    command_words words{"profile",    slower.name,
                        "--baseline", slower.baseline_commit,
                        "--device",   device.empty() ? "0" : device,
                        "--no-build"};
    // A profiler's report records the command line and the variables, and is then not published.
    if (!could_show_secrets()) words = followed_by(words, {"--output-dir", text.parent_path()});
    words = followed_by(followed_by(words, request_.programs), programs_arguments());
    if (call_into(text, words) == 0) {
      print_result(read_file(text));
      results_.add_note({job_remark_kind::profile_written, name});
    } else {
      remove(text);
      results_.add_note({job_remark_kind::profile_failed});
    }
  }
}

std::string checked_out_commit() {
  const auto git = repository_of_job();
  return git ? git->resolve("HEAD").value_or("") : "";
}

std::string checked_out_branch() {
  const auto git = repository_of_job();
  return git ? git->current_branch().value_or("") : "";
}

bool has_uncommitted_changes() {
  const auto git = repository_of_job();
  return git && git->is_dirty();
}

std::string as_git_ref(const std::string& baseline, const std::string& database_path) {
  const auto git = repository_of_job();
  if (!git || git->resolve(baseline)) return baseline;
  const auto pins = database::open_for_reading(database_path).pins();
  return pins.contains(baseline) ? pins.at(baseline) : baseline;
}

void require_something_to_merge(const std::string& baseline) {
  const auto git = repository_of_job();
  const auto base = git ? git->resolve(baseline) : std::nullopt;
  const auto common = base ? git->merge_base("HEAD", *base) : std::nullopt;
  if (common && common == git->resolve("HEAD") && !git->is_dirty()) {
    throw job_abandoned{{job_remark_kind::already_merged}, job_outcome::unknown};
  }
}

}  // namespace perfcheck
