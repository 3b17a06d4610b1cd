#include <fmt/format.h>

#include "app/cli/command.hpp"
#include "app/project/quantities.hpp"
#include "app/workflows/data/prune_samples.hpp"
#include "baselines/record/dates.hpp"
#include "baselines/store/database.hpp"
#include "reports/text/units.hpp"
#include "support/console.hpp"
#include "support/error.hpp"

namespace perfcheck {
namespace {

struct prune_flags {
  std::string older_than = "90d";
  bool dry_run = false;
  bool secrets = false;
};

timestamp_us prune_cutoff(const std::string& age) {
  if (const auto date = parse_timestamp(age)) return *date;
  if (age == "0" || age == "0s" || age == "0d") return current_time();
  // Someone who types 30 or 6m means days or months, and dropped samples do not come back.
  if (age.empty() || std::string_view{"shdw"}.find(age.back()) == std::string_view::npos) {
    throw user_error(fmt::format(
        "--older-than must be an age such as 36h, 90d or 26w, or a date, not '{}'", age));
  }
  return current_time() - static_cast<timestamp_us>(parse_seconds(age, "--older-than") * 1e6);
}

int purge_secrets(const project& here, const prune_flags& flags) {
  if (flags.dry_run) throw user_error("--secrets has no --dry-run; `perfcheck export` shows them");
  const int runs = exists(here.database_path)
                       ? database::open_for_writing(here.database_path).purge_secrets()
                       : 0;
  print_result(fmt::format("Took arguments, variables and quoted output out of {}.\n",
                           counted(static_cast<std::size_t>(runs), "run")));
  return 0;
}

int run_prune(const project& here, const prune_flags& flags) {
  if (flags.secrets) return purge_secrets(here, flags);
  const timestamp_us cutoff = prune_cutoff(flags.older_than);
  const prune_result pruned = prune_samples(here.database_path, cutoff, flags.dry_run);
  print_result(fmt::format("{} {} ({}) of {}; their summaries stay.\n",
                           flags.dry_run ? "Would drop" : "Dropped",
                           counted(pruned.samples, "raw sample"),
                           format_bytes(static_cast<double>(pruned.samples) * sizeof(float)),
                           counted(pruned.runs, "run")));
  if (pruned.pinned_runs > 0) {
    print_result(fmt::format("Kept those of {}.\n", counted(pruned.pinned_runs, "pinned run")));
  }
  return 0;
}

}  // namespace

void add_prune_command(command& program) {
  command& self = program.subcommand(
      "prune", "Drop old raw samples; summaries, verdicts and pinned commits stay as they are");
  auto& flags = self.state<prune_flags>();
  self.add(
      {"--older-than", &flags.older_than, "An age in h, d or w, or a date (default: 90d)", "AGE"});
  self.add({"--dry-run", &flags.dry_run, "Only say what would be dropped"});
  self.add({"--secrets", &flags.secrets,
            "In place of samples, drop the arguments, variables and quoted output that runs of "
            "perfcheck 0.1 kept"});
  self.explain(
      "Makes the [database smaller](guides/ci.md#looking-after-the-history), or with `--secrets` "
      "removes [what may be secret](reference/measurement.md#secrets).");
  self.example("perfcheck prune --older-than 30d");
  self.on_run([&flags](const project& here) { return run_prune(here, flags); });
}

}  // namespace perfcheck
