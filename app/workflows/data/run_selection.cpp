#include "app/workflows/data/run_selection.hpp"

#include <fmt/format.h>

#include <set>

#include "baselines/history/named_commit.hpp"
#include "baselines/record/dates.hpp"
#include "baselines/verdict/gate/policy_rules.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

// A pin, a git ref, or a stored commit or its start.
std::string selected_commit(const project& here, const database& results,
                            const std::vector<stored_run>& runs, const std::string& typed) {
  if (const auto commit = pinned_commit({results, here.git}, typed)) return *commit;
  if (const auto hash = here.git ? here.git->resolve(typed) : std::nullopt) return *hash;
  std::vector<std::string> commits;
  commits.reserve(runs.size());
  for (const stored_run& run : runs) commits.push_back(run.header.commit);
  return completed_key(commits, typed, "commit");
}

}  // namespace

std::string completed_key(const std::vector<std::string>& known, const std::string& typed,
                          const std::string& what) {
  std::set<std::string> matches;
  for (const std::string& key : known) {
    if (key == typed) return key;
    if (!typed.empty() && key.starts_with(typed)) matches.insert(key);
  }
  if (matches.size() == 1) return *matches.begin();
  if (matches.empty()) {
    throw user_error(fmt::format("found no {} \"{}\"; see `perfcheck list runs`", what, typed));
  }
  throw user_error(fmt::format("\"{}\" is the start of {} {}s, such as {} and {}; give more of it",
                               typed, matches.size(), what, *matches.begin(), *matches.rbegin()));
}

timestamp_us typed_date(const std::string& text, const std::string& flag) {
  if (const auto date = parse_timestamp(trim(text))) return *date;
  throw user_error(
      fmt::format("{} is \"{}\", but must be a date such as 2026-12-25 or "
                  "2026-12-25T02:00:00Z",
                  flag, text));
}

std::vector<stored_run> select_runs(const project& here, const database& results,
                                    const run_selection& selection) {
  std::vector<stored_run> runs = results.runs();
  std::vector<std::string> all_ids;
  all_ids.reserve(runs.size());
  for (const stored_run& run : runs) all_ids.push_back(run.header.id);
  std::set<std::string> ids;
  for (const std::string& typed : selection.ids) ids.insert(completed_key(all_ids, typed, "run"));
  const std::string commit =
      selection.commit ? selected_commit(here, results, runs, *selection.commit) : "";
  const timestamp_us since = selection.since ? typed_date(*selection.since, "--since") : 0;
  std::erase_if(runs, [&](const stored_run& run) {
    return (!ids.empty() && !ids.contains(run.header.id)) ||
           (selection.commit && run.header.commit != commit) ||
           (selection.gpu && !names_gpu(*selection.gpu, run.header.gpu)) ||
           (selection.since && run.header.date < since);
  });
  return runs;
}

}  // namespace perfcheck
