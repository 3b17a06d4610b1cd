#include <fmt/format.h>

#include "app/cli/command.hpp"
#include "app/cli/report_flags.hpp"
#include "app/workflows/data/marks.hpp"
#include "baselines/store/database.hpp"
#include "reports/lists/stored_lists.hpp"
#include "reports/text/units.hpp"
#include "support/console.hpp"
#include "support/error.hpp"

namespace perfcheck {
namespace {

struct exclude_flags {
  std::optional<std::string> run;
  std::optional<std::string> card;
  std::optional<std::string> reason;
  bool undo = false;
};

int show_exclusions(const project& here) {
  const auto exclusions = database::open_for_reading(here.database_path).exclusions();
  if (exclusions.empty()) print_note("nothing is excluded");
  print_result(render_exclusions(exclusions, stdout_style()));
  return 0;
}

int run_exclude(const project& here, const exclude_flags& flags) {
  if (!flags.run && !flags.card && !flags.reason && !flags.undo) return show_exclusions(here);
  if (flags.run.has_value() == flags.card.has_value()) {
    throw user_error("name either a run, with --run, or a card, with --card");
  }
  const exclusion_scope scope = flags.run ? exclusion_scope::run : exclusion_scope::card;
  const std::string& typed = flags.run ? *flags.run : *flags.card;
  const exclusion_change change =
      flags.undo ? undo_exclusion(here.database_path, scope, typed)
                 : exclude_runs(here.database_path, {scope, typed, flags.reason.value_or("")});
  print_result(
      command_line(fmt::format("{} {} {}: {} {}.", flags.undo ? "No longer excluding" : "Excluding",
                               name_of(scope), change.target, counted(change.runs, "stored run"),
                               flags.undo ? "brought back" : "set aside"),
                   stdout_style(), ""));
  return 0;
}

}  // namespace

void add_exclude_command(command& program) {
  command& self = program.subcommand(
      "exclude", "Set a run or a faulty card aside; without flags, list what is set aside");
  auto& flags = self.state<exclude_flags>();
  self.add({"--run", &flags.run, "The run, as `perfcheck list runs` shows it", "ID"});
  self.add({"--card", &flags.card, "The card, with all its runs, past and future", "UUID"});
  self.add({"--reason", &flags.reason, "Why; shown wherever the runs are", "TEXT"});
  self.add({"--undo", &flags.undo, "Take the exclusion back"});
  self.explain(
      "[Keeps results out of baselines](guides/ci.md#looking-after-the-history). Give either "
      "`--run` or `--card`, and a `--reason`.");
  self.example("perfcheck exclude --card GPU-8f6e2c1a --reason 'broken fan'");
  self.example("perfcheck exclude --run 3fa9c2d1 --undo");
  self.on_run([&flags](const project& here) { return run_exclude(here, flags); });
}

}  // namespace perfcheck
