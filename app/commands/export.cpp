#include "app/cli/command.hpp"
#include "app/cli/selection_flags.hpp"
#include "app/workflows/data/export_results.hpp"
#include "support/console.hpp"

namespace perfcheck {

void add_export_command(command& program) {
  command& self = program.subcommand("export", "Write runs as JSON Lines, or a summary as CSV");
  auto& request = self.state<export_request>();
  self.add(
      {.name = "--format",
       .variable = &request.format,
       .help = "jsonl loses nothing, and `import` takes it (the default, unless FILE ends in .csv)",
       .value_name = "FORMAT",
       .choices = {"jsonl", "csv"}});
  self.add({"--output", &request.output, "Where to write it (default: stdout)", "FILE"});
  self.add({"--counters", &request.with_counters, "In CSV, add a row for each counter"});
  add_selection_flags(self, request.selection);
  self.explain(
      "Runs are written in the [record format](reference/file-formats.md#records), which `import` "
      "takes.");
  self.example("perfcheck export --output backup.jsonl");
  self.example("perfcheck export --format csv --since 2026-12-01 > december.csv");
  self.on_run([&request](const project& here) {
    if (export_results(here, request) == 0) print_warning("found no runs to export");
    return 0;
  });
}

}  // namespace perfcheck
