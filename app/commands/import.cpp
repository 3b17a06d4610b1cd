#include "app/cli/command.hpp"
#include "app/cli/report_flags.hpp"
#include "app/workflows/data/import_files.hpp"
#include "support/console.hpp"

namespace perfcheck {

void add_import_command(command& program) {
  command& self = program.subcommand(
      "import", "Store other tools' results, or perfcheck's exports and databases");
  auto& request = self.state<import_request>();
  self.add({.name = "FILE",
            .variable = &request.files,
            .help = "Other tools' files make one run a GPU model, each file a round (- is stdin)",
            .required = true});
  self.add({"--commit", &request.commit,
            "The commit that was measured (default: what the file says, else HEAD)", "REF"});
  self.add({"--branch", &request.branch, "Its branch", "NAME"});
  self.add({"--gpu", &request.gpu, "The GPU model (default: what the file says)", "MODEL"});
  self.add({"--driver", &request.driver, "The driver release, such as 580.178.04", "RELEASE"});
  self.add({"--card", &request.card, "The physical GPU, such as its UUID", "ID"});
  self.add({"--date", &request.date,
            "When it was measured, in ISO 8601 (default: what the file says, else now)", "DATE"});
  self.add({"--prefix", &request.prefix, "Put before each case's name", "TEXT"});
  self.explain(
      "Takes [other tools' results](guides/any-program.md#importing-results), and perfcheck's "
      "exports, shards and databases. For other tools' files, the flags say what was measured, "
      "where and when, and override what the files say.");
  self.example("perfcheck import round-*.json --gpu 'NVIDIA H100 80GB HBM3' --driver 580.178.04");
  self.example("perfcheck import shards/*.jsonl");
  self.on_run([&request](const project& here) {
    const import_summary summary = import_files(here, request);
    for (const std::string& warning : summary.warnings) print_warning(warning);
    print_result(render_import_summary(summary, stdout_style()));
    return 0;
  });
}

}  // namespace perfcheck
