#include "app/starter/ci_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <optional>
#include <string_view>

#include "app/starter/starter_text.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

constexpr const char* default_runner = "gpu";

// Quoted, a value of these characters is text to YAML, and holds no expression or variable.
void check_literal(const char* flag, const std::optional<std::string>& value, bool has_a_job) {
  if (!value) return;
  if (!has_a_job)
    throw user_error(fmt::format("{} is for a job that these flags do not write", flag));
  constexpr std::string_view punctuation = "._+-/:=@";
  const bool is_plain = std::ranges::all_of(*value, [&](char each) {
    return std::isalnum(static_cast<unsigned char>(each)) != 0 ||
           punctuation.find(each) != std::string_view::npos;
  });
  if (value->empty() || !is_plain) {
    throw user_error(fmt::format("{} takes letters, digits and {}, not '{}'", flag, punctuation,
                                 printable(*value)));
  }
}

std::string yaml_string(const std::string& literal) { return '"' + literal + '"'; }

std::string on_runner(const std::string& source, const std::optional<std::string>& label) {
  return replaced(starter_text(source), yaml_string(default_runner),
                  yaml_string(label.value_or(default_runner)));
}

std::string in_image(const std::string& source, std::string_view variable,
                     const std::optional<std::string>& image) {
  return image ? replaced(starter_text(source), variable, yaml_string(*image))
               : starter_text(source);
}

// The scripts are the same for both services, but for service.sh.
void add_report_scripts(ci_files& jobs, const std::string& system, bool has_nights) {
  const std::string folder = "." + system + "/perfcheck/";
  std::vector<std::string> names{"comment", "common.sh", "markdown.jq"};
  if (has_nights) names.insert(names.end(), {"issues", "issues.jq"});
  for (const std::string& name : names)
    jobs.files.push_back({folder + name, starter_text("services/" + name)});
  jobs.files.push_back({folder + "service.sh", starter_text(system + "/service.sh")});
  if (system == "github") {
    jobs.files.push_back(
        {".github/workflows/perfcheck-comment.yml", starter_text("github/perfcheck-comment.yml")});
    jobs.advice.emplace_back(
        "Pull requests get a comment, with `pull-requests: write`, once these files are on the\n"
        "default branch.");
  } else {
    jobs.files.push_back({folder + "reports.yml", starter_text("gitlab/reports.yml")});
    jobs.advice.emplace_back(
        "For a note on each merge request, set the variable PERFCHECK_NOTES to `true`, and\n"
        "PERFCHECK_API_TOKEN to an access token (Reporter, api) for the environment\n"
        "perfcheck/reports.");
  }
  if (has_nights) {
    jobs.advice.emplace_back(
        "For an issue for each finding, set the variable PERFCHECK_ISSUES to `true`.");
  }
}

constexpr const char* what_is_published =
    "Each night pushes its results to the branch perfcheck-data. Whoever can read the repository\n"
    "then sees the names and times of cases and kernels, failures' messages, and the machines'\n"
    "names, GPUs and software versions. Arguments, variables and raw samples are not published.";

ci_files github_gpu_jobs(const starter_request& request) {
  const auto& for_pull_requests =
      request.pull_request_runner ? request.pull_request_runner : request.runner;
  std::string pull_request = on_runner("github/perfcheck-pull-request.yml", for_pull_requests);
  if (request.pull_request_runner)
    pull_request = replaced(pull_request, R"(ADMIT_FORKS: "false")", R"(ADMIT_FORKS: "true")");
  ci_files jobs;
  jobs.files = {
      {".github/actions/perfcheck/action.yml", starter_text("github/action.yml")},
      {".github/actions/perfcheck/lend-token", starter_text("services/lend-token")},
      {".github/workflows/perfcheck-nightly.yml",
       on_runner("github/perfcheck-nightly.yml", request.runner), request.runner.has_value()},
      {".github/workflows/perfcheck-pull-request.yml", pull_request,
       for_pull_requests.has_value()}};
  jobs.advice = {
      fmt::format(
          "The workflows need a self-hosted runner with the label `{}` and perfcheck on PATH.",
          request.runner.value_or(default_runner)),
      what_is_published,
      "For that the nightly job has `contents: write`, and no ruleset may forbid the branch.",
      request.pull_request_runner
          ? fmt::format(
                "Pull requests, from forks too, run on `{}`. Wipe those runners after each job.",
                *request.pull_request_runner)
          : "A fork's pull request fails unmeasured; --pull-request-runner admits forks."};
  return jobs;
}

ci_files gitlab_gpu_jobs(const starter_request& request) {
  std::string text = on_runner("gitlab/perfcheck.yml", request.runner);
  if (request.pull_request_runner) {
    const std::string job = "\nperfcheck-merge-request:\n";
    text = replaced(
        text, job, fmt::format("{}  tags: [{}]\n", job, yaml_string(*request.pull_request_runner)));
  }
  ci_files jobs;
  jobs.gitlab_include = ".gitlab/perfcheck.yml";
  jobs.files = {{jobs.gitlab_include, text, request.runner || request.pull_request_runner},
                {".gitlab/perfcheck/lend-token", starter_text("services/lend-token")}};
  jobs.advice = {
      fmt::format("The jobs need a pipeline schedule, and a runner with the tag `{}` and perfcheck "
                  "on PATH.",
                  request.runner.value_or(default_runner)),
      what_is_published,
      "For that, set the protected variable PERFCHECK_SYNC_TOKEN to an access token (Developer,\n"
      "write_repository) for the environment perfcheck/history."};
  return jobs;
}

ci_files kernel_diff_job(const std::string& system, const std::optional<std::string>& image) {
  ci_files jobs;
  if (system == "github") {
    jobs.files.push_back(
        {".github/workflows/perfcheck-kernel-diff.yml",
         in_image("github/perfcheck-kernel-diff.yml", "${{ vars.PERFCHECK_IMAGE }}", image),
         image.has_value()});
  } else {
    jobs.gitlab_include = ".gitlab/perfcheck-kernel-diff.yml";
    jobs.files.push_back({jobs.gitlab_include,
                          in_image("gitlab/kernel-diff.yml", "$PERFCHECK_IMAGE", image),
                          image.has_value()});
  }
  if (!image) {
    jobs.advice.push_back(fmt::format(
        "Name a container image with the CUDA toolkit and perfcheck in\n{}, as --image does. Until "
        "then the job takes the\nCI variable PERFCHECK_IMAGE, which a fork does not get.",
        jobs.files.front().path));
  }
  jobs.advice.emplace_back("`build` must name its architectures, as `native` has no GPU to ask.");
  jobs.advice.emplace_back(
      "The job sees only the kernels that the benchmarks link. Link your libraries to them, or\n"
      "name the built files after `--` in the job.");
  return jobs;
}

}  // namespace

ci_files ci_files_for(const std::string& system, const starter_request& request) {
  if (system == "none" && request.ordinary_runners)
    throw user_error("--ordinary-runners chooses a job, and --ci none writes none");
  const bool has_gpu_jobs = system != "none" && !request.ordinary_runners;
  check_literal("--runner", request.runner, has_gpu_jobs);
  check_literal("--pull-request-runner", request.pull_request_runner, has_gpu_jobs);
  check_literal("--image", request.image, request.ordinary_runners);
  if (system == "none") return {};
  ci_files jobs = request.ordinary_runners ? kernel_diff_job(system, request.image)
                  : system == "github"     ? github_gpu_jobs(request)
                                           : gitlab_gpu_jobs(request);
  add_report_scripts(jobs, system, has_gpu_jobs);
  return jobs;
}

void set_python_up(ci_files& jobs, const std::string& requirements) {
  const auto commands = [&](const std::string& folder, const std::string& start) {
    std::string lines = fmt::format(
        "{0}python3 -m venv --system-site-packages \"{1}\"\n{0}source \"{1}/bin/activate\"\n",
        start, folder);
    return requirements.empty() ? lines : lines + start + "pip install " + requirements + "\n";
  };
  const std::string action = "      - uses: ./.github/actions/perfcheck\n";
  const std::string step = "      - name: Set Python up\n        shell: bash\n        run: |\n" +
                           commands("$RUNNER_TEMP/venv", "          ") +
                           "          echo \"$VIRTUAL_ENV/bin\" >>\"$GITHUB_PATH\"\n";
  const std::string artifacts = "  artifacts:\n    when: always\n";
  const std::string script = "  before_script:\n" + commands(".perfcheck-venv", "    - ") +
                             "    - echo '*' >.perfcheck-venv/.gitignore\n";
  for (ci_file& file : jobs.files) {
    file.text = replaced(file.text, action, step + action);
    if (file.path == ".gitlab/perfcheck.yml")
      file.text = replaced(file.text, artifacts, script + artifacts);
  }
}

}  // namespace perfcheck
