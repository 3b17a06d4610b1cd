#include <algorithm>

#include "app/cli/measure_flags.hpp"
#include "app/cli/report_flags.hpp"
#include "app/workflows/measure/try_commands.hpp"
#include "reports/lists/command_trial.hpp"
#include "support/console.hpp"

namespace perfcheck {

void add_try_command(command& program) {
  command& self =
      program.subcommand("try", "Show what would be read from a [[command]], and store nothing");
  auto& request = self.state<try_request>();
  self.add({"NAME", &request.name, "The command's name (default: all)"});
  self.add({"--from", &request.saved_output, "Read this saved output (- is stdin), and run nothing",
            "FILE"});
  add_process_flags(self, request.measure);
  self.explain(
      "Builds, and runs a [command](guides/any-program.md#describe-a-program) of perfcheck.toml "
      "once. Exits 1 if a case would fail.");
  self.example("perfcheck try stream");
  self.example("perfcheck try stream --from stream.log");
  self.on_run([&request](const project& here) {
    bool any_failed = false;
    try_commands(here, request, [&](const std::string& name, const command_outcome& outcome) {
      print_result(render_command_trial(name, outcome, stdout_style()));
      any_failed = any_failed || !outcome.failure.empty() ||
                   std::ranges::count(outcome.cases, case_status::failed, &case_result::status) > 0;
    });
    return any_failed ? 1 : 0;
  });
}

}  // namespace perfcheck
