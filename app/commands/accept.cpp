#include <fmt/format.h>

#include "app/cli/command.hpp"
#include "app/project/quantities.hpp"
#include "app/workflows/compare/record_acceptance.hpp"
#include "baselines/record/dates.hpp"
#include "support/console.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

struct accept_flags {
  acceptance accepted;
  std::string size;
  std::string metric = time_metric.text();
};

int run_accept(const project& here, accept_flags flags) {
  acceptance& accepted = flags.accepted;
  accepted.size = parse_percentage(flags.size, "--size");
  accepted.metric = case_metric{flags.metric};
  accepted.date = current_time();
  if (trim(accepted.pattern).empty()) throw user_error("PATTERN must name a case");
  if (trim(accepted.reason).empty())
    throw user_error("--reason must say why the slowdown is intended");
  if (matches_no_stored_case(here, accepted)) {
    print_warning(
        fmt::format("no stored case matches '{}' with the metric {}; see `perfcheck list cases`",
                    accepted.pattern, flags.metric));
  }
  const bool is_new = record_acceptance(here, accepted);
  print_result(
      printable(fmt::format("{} {} accepts one step of {:g}% for {}{}.{}", config_file_name,
                            is_new ? "now" : "already", accepted.size * 100, accepted.pattern,
                            accepted.gpu.empty() ? "" : " on " + accepted.gpu,
                            here.git ? " Commit it for review." : "")) +
      "\n");
  return 0;
}

}  // namespace

void add_accept_command(command& program) {
  command& self = program.subcommand("accept", "Record an intended slowdown in perfcheck.toml");
  auto& flags = self.state<accept_flags>();
  self.add({.name = "PATTERN",
            .variable = &flags.accepted.pattern,
            .help = "A case, or a pattern with * and ?",
            .required = true});
  self.add({.name = "--size",
            .variable = &flags.size,
            .help = "The size of the step, such as 6%",
            .value_name = "PERCENT",
            .required = true});
  self.add({.name = "--reason",
            .variable = &flags.accepted.reason,
            .help = "Why it is worth it",
            .value_name = "TEXT",
            .required = true});
  self.add({"--gpu", &flags.accepted.gpu, "Only on this GPU model, such as H100", "MODEL"});
  self.add({"--metric", &flags.metric, "A gated counter (default: time)", "NAME"});
  self.example("perfcheck accept 'sum/*' --size 6% --reason 'The total no longer overflows'");
  self.on_run([&flags](const project& here) { return run_accept(here, flags); });
}

}  // namespace perfcheck
