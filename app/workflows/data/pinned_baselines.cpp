#include "app/workflows/data/pinned_baselines.hpp"

#include <fmt/format.h>

#include "baselines/history/branch_runs.hpp"
#include "baselines/history/named_commit.hpp"
#include "reports/text/units.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

run_list runs_at_commit(const std::vector<stored_run>& runs, const std::string& commit) {
  run_list found;
  for (const stored_run& run : runs) {
    if (run.header.commit == commit) found.push_back(&run);
  }
  return found;
}

pin_change checked_pin(const project& here, const std::string& name,
                       const std::optional<std::string>& ref) {
  const database results = database::open_for_reading(here.database_path);
  if (names_a_branch({results, here.git}, name)) {
    throw user_error(fmt::format(
        "'{0}' is a branch, which `--baseline {0}` would go on meaning; give the pin a name of its "
        "own, as in `perfcheck baseline set last-release {0}`",
        name));
  }
  std::optional<std::string> commit = here.git && !ref ? here.git->resolve(name) : std::nullopt;
  if (!commit) commit = commit_named({results, here.git}, ref.value_or("HEAD"));
  const std::vector<stored_run> stored = results.runs();
  const run_list runs = runs_at_commit(stored, *commit);
  if (*commit == unspecified_key)
    throw user_error("cannot pin runs that name no commit; import them with --commit");
  if (baseline_worthy(runs).empty()) {
    throw user_error(fmt::format(
        "cannot pin commit {}: {}; check it out and measure it with `perfcheck run`",
        short_commit(*commit),
        runs.empty()
            ? "it was never measured"
            : "none of its runs can be a baseline (" + set_aside_because(*runs.back()) + ")"));
  }
  return {*commit, results.pins()[name]};
}

}  // namespace

pin_change pin_baseline(const project& here, const std::string& name,
                        const std::optional<std::string>& ref) {
  if (trim(name).empty() || name == "HEAD" || name.starts_with('-')) {
    throw user_error(fmt::format("'{}' cannot name a baseline; choose a name such as v2.1", name));
  }
  pin_change change = checked_pin(here, name, ref);
  database::open_for_writing(here.database_path).set_pin(name, change.commit);
  return change;
}

void unpin_baseline(const project& here, const std::string& name) {
  if (!database::open_for_reading(here.database_path).pins().contains(name)) {
    throw user_error(
        fmt::format("no baseline is pinned as '{}'; see `perfcheck baseline list`", name));
  }
  database::open_for_writing(here.database_path).remove_pin(name);
}

std::vector<listed_pin> pinned_baselines(const project& here) {
  const database results = database::open_for_reading(here.database_path);
  const std::vector<stored_run> stored = results.runs();
  std::vector<listed_pin> pins;
  for (const auto& [name, commit] : results.pins()) {
    const run_list runs = baseline_worthy(runs_at_commit(stored, commit));
    pins.push_back({name, commit, static_cast<int>(runs.size()), gpus_of(runs),
                    runs.empty() ? 0 : runs.back()->header.date});
  }
  return pins;
}

}  // namespace perfcheck
