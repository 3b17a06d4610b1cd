#include "app/cli/command.hpp"
#include "app/workflows/data/sync_history.hpp"
#include "support/console.hpp"
#include "support/error.hpp"

namespace perfcheck {

void add_sync_command(command& program) {
  command& self = program.subcommand(
      "sync", "Exchange runs, pins and exclusions with a git remote's branch perfcheck-data");
  auto& request = self.state<sync_request>();
  self.add({"REMOTE", &request.remote, "A remote's name or a URL (default: origin)"});
  self.add({"--read-only", &request.read_only, "Take what is new, and publish nothing"});
  self.add({"--all", &request.publishes_all,
            "Also publish runs of cards that the history lacks, and of unpushed commits"});
  auto& strict = self.state<bool>();
  self.add(
      {"--strict", &strict, "Exit 3 if a run, pin or exclusion on the branch could not be read"});
  self.explain(
      "[Shares the history](guides/ci.md#sharing-the-history) between clones and nodes. It keeps "
      "back the runs of [new cards and unpushed commits](guides/ci.md#sharing-the-history), unless "
      "`--all` is given.");
  self.explain(
      "Exits 0 once it has exchanged; a damaged or foreign file on the branch is only named. Exits "
      "2 if the remote could not be read or, with `--strict`, more than three of its files or most "
      "of its runs. Exits 3 if a run could not be published: it stays in the database, and goes "
      "with the next sync.");
  self.example("perfcheck sync");
  self.example("perfcheck sync origin --read-only");
  self.on_run([&request, &strict](const project& here) {
    const sync_summary summary = sync_history(here, request);
    for (const std::string& warning : sync_warnings(summary)) print_warning(warning);
    print_result(render_sync_summary(summary));
    const std::size_t lost = summary.unreadable_files.size() + summary.oversized_files.size();
    // What is left may hold no run from before an open regression. A share alone would not do, as
    // later runs would outgrow the loss.
    constexpr std::size_t stray_files = 3;
    const bool is_most = 2 * summary.unreadable_files.size() > summary.branch_runs;
    if (strict && (is_most || lost > stray_files)) {
      throw user_error(
          std::string{is_most ? "most" : "too much"} +
          " of the history cannot be read. Restore those files from the branch's "
          "earlier commits, upgrade perfcheck if they are from a newer one, or delete them");
    }
    return (strict && lost > 0) || summary.refusal || !summary.unpublishable_runs.empty() ? 3 : 0;
  });
}

}  // namespace perfcheck
