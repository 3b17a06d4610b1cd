#include "app/workflows/data/marks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/workflows/data/run_selection.hpp"
#include "baselines/history/branch_runs.hpp"
#include "baselines/history/named_commit.hpp"
#include "baselines/record/quoting.hpp"
#include "reports/history/history_formats.hpp"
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
    throw user_error(
        fmt::format("cannot pin commit {}: {}; check it out and measure it with `perfcheck run`",
                    short_commit(*commit),
                    runs.empty() ? "it was never measured"
                                 : "none of its runs can be a baseline (" +
                                       set_aside_text(set_aside_because(*runs.back())) + ")"));
  }
  return {*commit, results.pins()[name]};
}

// The key of every stored run.
std::vector<std::string> keys_in_scope(const database& results, exclusion_scope scope) {
  std::vector<std::string> keys;
  for (const stored_run& run : results.runs()) {
    keys.push_back(scope == exclusion_scope::run ? run.header.id : run.header.card);
  }
  return keys;
}

std::size_t count_excluded(const database& results) {
  const std::vector<stored_run> runs = results.runs();
  return std::count_if(runs.begin(), runs.end(),
                       [](const stored_run& run) { return !run.exclusion.empty(); });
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

exclusion_change exclude_runs(const std::filesystem::path& database_path, exclusion wanted) {
  wanted.reason = valid_utf8(trim(wanted.reason));
  if (wanted.reason.empty()) throw user_error("say why, with --reason");
  const std::vector<std::string> keys =
      keys_in_scope(database::open_for_reading(database_path), wanted.scope);
  wanted.target = completed_key(keys, wanted.target, std::string{name_of(wanted.scope)});
  database::open_for_writing(database_path).set_exclusion(wanted);
  return {wanted.target,
          static_cast<std::size_t>(std::count(keys.begin(), keys.end(), wanted.target))};
}

exclusion_change undo_exclusion(const std::filesystem::path& database_path, exclusion_scope scope,
                                const std::string& typed_target) {
  std::vector<std::string> targets;
  for (const exclusion& held : database::open_for_reading(database_path).exclusions()) {
    if (held.scope == scope && held.target.starts_with(typed_target))
      targets.push_back(held.target);
  }
  if (targets.empty()) {
    throw user_error(fmt::format("no {} \"{}\" is excluded; `perfcheck exclude` lists what is",
                                 name_of(scope), typed_target));
  }
  const std::string target = completed_key(targets, typed_target, std::string{name_of(scope)});
  database results = database::open_for_writing(database_path);
  results.begin_changes();
  const std::size_t before = count_excluded(results);
  results.remove_exclusion(scope, target);
  const std::size_t after = count_excluded(results);
  results.commit_changes();
  return {target, before - after};
}

}  // namespace perfcheck
