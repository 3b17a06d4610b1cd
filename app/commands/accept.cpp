#include <fmt/format.h>

#include "app/cli/command.hpp"
#include "app/project/quantities.hpp"
#include "app/workflows/compare/record_acceptance.hpp"
#include "support/console.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

struct accept_flags {
  acceptance accepted;
  std::string size;
  std::string metric = time_metric.text();
  std::vector<std::string> others;
};

// Like `accepted`, but for SIZE[:METRIC]=PATTERN.
acceptance further_acceptance(acceptance accepted, const std::string& text) {
  const std::size_t sign = text.find('=');
  if (sign == std::string::npos)
    throw user_error(
        fmt::format("--also takes SIZE=PATTERN or SIZE:METRIC=PATTERN, and not '{}'", text));
  const std::size_t colon = std::min(text.find(':'), sign);
  accepted.size = parse_percentage(text.substr(0, colon), "--also");
  accepted.metric =
      colon == sign ? time_metric : case_metric{text.substr(colon + 1, sign - colon - 1)};
  accepted.pattern = text.substr(sign + 1);
  return accepted;
}

int run_accept(const project& here, accept_flags flags) {
  flags.accepted.size = parse_percentage(flags.size, "--size");
  flags.accepted.metric = case_metric{flags.metric};
  std::vector<acceptance> all{flags.accepted};
  for (const std::string& text : flags.others)
    all.push_back(further_acceptance(flags.accepted, text));
  for (const acceptance& each : all) {
    if (trim(each.pattern).empty()) throw user_error("PATTERN must name a case");
  }
  if (trim(flags.accepted.reason).empty())
    throw user_error("--reason must say why the slowdown is intended");
  for (const acceptance& each :
       without_stored_cases(all, database::open_for_reading(here.database_path),
                            rename_table{here.config.policy.renames})) {
    print_warning(
        fmt::format("no stored case matches '{}' with the metric {}; see `perfcheck list cases`",
                    each.pattern, each.metric.text()));
  }
  const bool is_new = record_acceptances(here, all);
  const acceptance& first = all.front();
  print_result(
      printable(fmt::format("{} {} accepts one step of {:g}% for {}{}{}.{}", config_file_name,
                            is_new ? "now" : "already", first.size * 100, first.pattern,
                            first.gpu.empty() ? "" : " on " + first.gpu,
                            all.size() == 1 ? "" : fmt::format(", and {} more", all.size() - 1),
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
  self.add({"--metric", &flags.metric, "elapsed, or a gated counter (default: time)", "NAME"});
  self.add({"--also", &flags.others,
            "A further step for the same reason, such as 8%:elapsed=train/step. Repeatable",
            "SIZE[:METRIC]=PATTERN"});
  self.explain(
      "Writes an [acceptance](reference/configuration.md), which you commit with the change.");
  self.example("perfcheck accept 'sum/*' --size 6% --reason 'The total no longer overflows'");
  self.on_run([&flags](const project& here) { return run_accept(here, flags); });
}

}  // namespace perfcheck
