#include "app/workflows/compare/backtest.hpp"
#include "app/cli/command.hpp"
#include "app/cli/policy_flags.hpp"
#include "app/cli/report_flags.hpp"
#include "reports/history/backtest_formats.hpp"
#include "support/console.hpp"

namespace perfcheck {
namespace {

struct backtest_flags {
  backtest_request request;
  policy_request policy;
  std::string format = "table";
};

int run_backtest(const project& here, backtest_flags flags) {
  flags.request.policy = requested_policy(here, flags.policy);
  const auto platforms =
      backtest_gate(here, database::open_for_reading(here.database_path), flags.request);
  print_result(flags.format == "json" ? render_backtest_json(platforms)
                                      : render_backtest_table(platforms, stdout_style()));
  return 0;
}

}  // namespace

void add_backtest_command(command& program) {
  command& self = program.subcommand(
      "backtest",
      "Replay the gate over the stored history: its false alarms, and what it would catch");
  auto& flags = self.state<backtest_flags>();
  self.add({"--branch", &flags.request.branch,
            "The branch to replay (default: the one with the most runs)", "REF"});
  self.add({"--gpu", &flags.request.gpu, "Only this GPU model, such as H100", "MODEL"});
  add_threshold_flag(self, flags.policy);
  self.add(
      {"--format", &flags.format, "How to print it (default: table)", "FORMAT", {"table", "json"}});
  self.explain(
      "[Repeats the nightly comparison](reference/formulas.md#history-and-backtest) for each "
      "stored run.");
  self.example("perfcheck backtest");
  self.example("perfcheck backtest --branch main --threshold 3%");
  self.on_run([&flags](const project& here) { return run_backtest(here, flags); });
}

}  // namespace perfcheck
