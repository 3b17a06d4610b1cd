#include <fmt/format.h>

#include "app/cli/command.hpp"
#include "app/cli/report_flags.hpp"
#include "app/workflows/data/marks.hpp"
#include "reports/text/units.hpp"
#include "support/console.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

struct baseline_flags {
  std::string name;
  std::optional<std::string> ref;
  std::string format = "table";
};

int run_baseline_set(const project& here, const baseline_flags& flags) {
  const pin_change change = pin_baseline(here, flags.name, flags.ref);
  const bool has_moved = !change.replaced.empty() && change.replaced != change.commit;
  print_result(
      printable(fmt::format("Pinned commit {} as {}{}.", short_commit(change.commit), flags.name,
                            has_moved ? ", in place of " + short_commit(change.replaced) : "")) +
      "\n");
  return 0;
}

int run_baseline_list(const project& here, const baseline_flags& flags) {
  const std::vector<listed_pin> pins = pinned_baselines(here);
  print_result(flags.format == "json" ? render_pins_json(pins)
                                      : render_pins_table(pins, stdout_style()));
  return 0;
}

int run_baseline_remove(const project& here, const baseline_flags& flags) {
  unpin_baseline(here, flags.name);
  print_result(fmt::format("Removed the pin {}. Its runs are kept.\n", printable(flags.name)));
  return 0;
}

}  // namespace

void add_baseline_command(command& program) {
  command& self = program.subcommand("baseline", "Pin a commit under a name, such as a release");
  auto& flags = self.state<baseline_flags>();
  const command::parameter name{.name = "NAME",
                                .variable = &flags.name,
                                .help = "What --baseline will take",
                                .required = true};
  self.explain(
      "A pin is a name for a measured commit, which `--baseline` then takes. It cannot have the "
      "name of a branch.");
  self.example("perfcheck baseline set v2.1");

  command& set = self.subcommand("set", "Pin a commit that was measured");
  set.add(name);
  set.add({"REF", &flags.ref, "The commit (default: the git ref called NAME, else HEAD)"});
  set.example("perfcheck baseline set last-release v2.1");
  set.on_run([&flags](const project& here) { return run_baseline_set(here, flags); });

  command& list = self.subcommand("list", "Show the pins");
  list.add(
      {"--format", &flags.format, "How to print it (default: table)", "FORMAT", {"table", "json"}});
  list.example("perfcheck baseline list");
  list.on_run([&flags](const project& here) { return run_baseline_list(here, flags); });

  command& remove = self.subcommand("remove", "Drop a pin, and keep its runs");
  remove.add(name);
  remove.example("perfcheck baseline remove last-release");
  remove.on_run([&flags](const project& here) { return run_baseline_remove(here, flags); });
}

}  // namespace perfcheck
