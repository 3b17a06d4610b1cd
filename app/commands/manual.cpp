#include "app/cli/manual.hpp"

#include "app/cli/command.hpp"
#include "support/console.hpp"

namespace perfcheck {

void describe_program(command& program) {
  program.explain(
      "Each command's `--help` gives its flags and examples, and `perfcheck --version` the "
      "release. "
      "A flag overrides an environment variable, which overrides "
      "[perfcheck.toml](reference/configuration.md). Results go to stdout. Progress and warnings "
      "go to "
      "stderr.");
  program.define(
      {"Exit code",
       {{"0", "Success. For a comparison, the code was checked and nothing got slower"},
        {"1", "A case regressed, failed or is missing. It takes precedence over 3"},
        {"2", "Wrong usage, bad input, no GPU or an I/O error. It takes precedence over 1 and 3"},
        {"3", "Unknown: something could not be checked, and the output says what"}}});
  program.define(
      {"Variable",
       {{"PERFCHECK_DB", "The [database](reference/file-formats.md), as `--db`"},
        {"PERFCHECK_DEVICE", "As `--device`"},
        {"PERFCHECK_BUILD_CACHE", "Where other commits are built (default: `.perfcheck/builds`)"},
        {"PERFCHECK_DATA_BRANCH",
         "The branch that `sync` uses: `perfcheck-data`, or `perfcheck-data-NAME` for a [separate "
         "history](guides/ci.md) with a database of its own"},
        {"PERFCHECK_LOCK_DIR",
         "The folder of the lock files that keep two runs off one card (default: `/tmp`)"},
        {"PERFCHECK_PROGRAM",
         "The `perfcheck` that the CI jobs call (default: the one beside them, else the one on "
         "`PATH`)"},
        {"NO_COLOR", "Turns the colour of reports off"},
        {"COLUMNS", "The width of tables (default: the terminal's, else 80)"},
        {"GITHUB_ACTIONS", "If `true`, a comparison also prints [annotations](guides/ci.md)"}}});
  program.example("perfcheck run && perfcheck compare --baseline main");
}

void add_manual_command(command& program) {
  command& self =
      program.subcommand("manual", "Print the reference of the commands and of perfcheck.toml");
  auto& page = self.state<std::string>();
  auto& format = self.state<std::string>();
  self.add({.name = "PAGE",
            .variable = &page,
            .help = "Which page to print as Markdown (default: commands). The man page has both",
            .choices = {"commands", "configuration"}});
  self.add({"--format", &format, "How to print it (default: man)", "FORMAT", {"man", "markdown"}});
  self.example("perfcheck manual | man -l -");
  self.example("perfcheck manual configuration --format markdown");
  self.on_run_without_project([&] {
    if (format != "markdown") {
      print_result(render_man_page(program));
    } else {
      print_result(page == "configuration" ? render_configuration_markdown()
                                           : render_manual_markdown(program));
    }
    return 0;
  });
}

}  // namespace perfcheck
