#include "app/cli/command.hpp"
#include "app/cli/report_flags.hpp"
#include "app/cli/selection_flags.hpp"
#include "app/workflows/data/list_stored.hpp"
#include "support/console.hpp"

namespace perfcheck {
namespace {

struct list_flags {
  std::optional<std::string> what;
  std::string format = "table";
  list_request request;
};

int run_list(const project& here, list_flags flags) {
  constexpr int runs_in_overview = 10;
  flags.request.runs = flags.what != "cases";
  flags.request.cases = flags.what != "runs";
  if (!flags.what && !flags.request.last && flags.format == "table") {
    flags.request.last = runs_in_overview;
  }
  const stored_listing listing = list_stored(here, flags.request);
  const std::string text = flags.format == "json" ? render_listing_json(listing)
                                                  : render_listing_table(listing, stdout_style());
  if (text.empty() && flags.request.selection != run_selection{}) {
    print_note("no result in " + here.database_path.string() +
               " matches these flags; `perfcheck list runs` shows all runs");
  } else if (text.empty()) {
    print_note("found no results in " + here.database_path.string() +
               "; `perfcheck run` and `perfcheck import` store some");
  }
  print_result(text);
  return 0;
}

}  // namespace

void add_list_command(command& program) {
  command& self = program.subcommand("list", "Show the stored cases and runs");
  auto& flags = self.state<list_flags>();
  self.add({.name = "WHAT",
            .variable = &flags.what,
            .help = "Only one of the two (default: the cases and the newest runs)",
            .choices = {"cases", "runs"}});
  add_selection_flags(self, flags.request.selection);
  self.add({"--last", &flags.request.last, "Show only the newest runs", "N"});
  self.add(
      {"--format", &flags.format, "How to print it (default: table)", "FORMAT", {"table", "json"}});
  self.example("perfcheck list");
  self.example("perfcheck list runs --gpu H100 --since 2026-12-01");
  self.on_run([&flags](const project& here) { return run_list(here, flags); });
}

}  // namespace perfcheck
