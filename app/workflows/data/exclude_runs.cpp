#include "app/workflows/data/exclude_runs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/workflows/data/run_selection.hpp"
#include "baselines/record/quoting.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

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
