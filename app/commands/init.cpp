#include <fmt/format.h>

#include <array>

#include "app/cli/command.hpp"
#include "app/starter/starter.hpp"
#include "baselines/record/quoting.hpp"
#include "support/console.hpp"

namespace perfcheck {
namespace {

int set_project_up(const project& here, const starter_request& request) {
  const starter_plan plan = plan_starter(here, request);
  for (const starter_edit& edit : plan.edits) {
    apply_edit(here, edit);
    constexpr std::array verbs{"created", "extended", "kept"};
    print_result(fmt::format("{:<9} {}\n", verbs.at(static_cast<std::size_t>(edit.kind)),
                             edit.path.string()));
  }
  std::string advice = "\n";
  for (const std::string& line : plan.left_to_do) advice += line + "\n";
  const std::string branch = here.git ? here.git->current_branch().value_or("main") : "main";
  const char* first_use = request.ordinary_runners
                              ? "change a kernel and compare:\n  perfcheck diff"
                              : "measure twice (without a GPU, add --device host):\n"
                                "  perfcheck run && perfcheck run && perfcheck compare";
  print_result(fmt::format("{}{} these files, then {} --baseline {}\n", advice,
                           here.git ? "Commit" : "Run `git init`, commit", first_use,
                           shell_word(branch)));
  return 0;
}

}  // namespace

void add_init_command(command& program) {
  command& self = program.subcommand(
      "init", "Set a CMake or Python project up: perfcheck.toml, a first case and CI jobs");
  auto& request = self.state<starter_request>();
  self.add({"--folder", &request.folder, "Where the cases go (default: perf)", "FOLDER"});
  self.add({"--python", &request.python, "Gate the Python code of a project that also has CMake"});
  self.add({"--ci",
            &request.ci,
            "Whose jobs to write (default: gitlab if the project uses it, else github)",
            "SYSTEM",
            {"github", "gitlab", "none"}});
  self.add({"--ordinary-runners", &request.ordinary_runners,
            "Write the job that compares kernels without a GPU, in place of those that measure"});
  self.add(
      {"--runner", &request.runner, "The label or tag of the GPU runners (default: gpu)", "LABEL"});
  self.add({"--pull-request-runner", &request.pull_request_runner,
            "The label or tag of disposable runners for pull requests, which admits forks",
            "LABEL"});
  self.add({"--image", &request.image, "The container image for --ordinary-runners", "IMAGE"});
  self.explain(
      "Creates or extends [the files that the project "
      "lacks](guides/cpp.md#add-cases-to-a-cmake-project). On GitHub, `--pull-request-runner` also "
      "[admits forks](guides/ci.md#pull-requests-from-forks).");
  self.example("perfcheck init");
  self.example("perfcheck init --runner h100 --pull-request-runner h100-disposable");
  self.example("perfcheck init --ci gitlab --folder benchmarks/perf");
  self.on_run([&request](const project& here) { return set_project_up(here, request); });
}

}  // namespace perfcheck
