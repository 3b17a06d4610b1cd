#include "app/workflows/compare/record_acceptance.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/project/policy_source.hpp"
#include "baselines/record/dates.hpp"
#include "baselines/verdict/gate/policy_rules.hpp"
#include "reports/comparison/commands.hpp"
#include "support/error.hpp"
#include "support/file_lock.hpp"
#include "support/files.hpp"

namespace perfcheck {
namespace {

bool is_among(const std::vector<acceptance>& waiting, const acceptance& accepted) {
  return std::any_of(waiting.begin(), waiting.end(), [&](acceptance each) {
    each.date = accepted.date;
    return acceptance_lines(each) == acceptance_lines(accepted);
  });
}

std::string with_entry_appended(std::string text, const std::string& entry) {
  const std::string line_end = text.find("\r\n") == std::string::npos ? "\n" : "\r\n";
  while (!text.empty() && !text.ends_with("\n" + line_end)) text += line_end;
  for (const char c : entry) text += c == '\n' ? line_end : std::string{c};
  return text;
}

}  // namespace

bool record_acceptances(const project& here, const std::vector<acceptance>& accepted) {
  // Another `accept` may have written since the project was opened, so it is read again.
  const descriptor turn = locked_folder(here.root);
  const std::string before = read_config_text(here.root);
  std::vector<acceptance> waiting;
  if (here.git) {
    waiting = without_spent_acceptances(here, parse_config(before, config_file_name).policy, "HEAD")
                  .acceptances;
  }
  std::string text = before;
  timestamp_us date = current_time();
  for (acceptance each : accepted) {
    each.date = date++;  // an entry that is edited later is known by its date
    if (!is_among(waiting, each))
      text = with_entry_appended(std::move(text), acceptance_lines(each));
  }
  if (text == before) return false;
  try {
    parse_config(text, "the file with the new entry");
  } catch (const user_error& fault) {
    throw user_error(
        fmt::format("cannot add an [[accept]] entry to {}, which is left as it was: {}",
                    config_file_name, fault.what()));
  }
  write_file(here.root / config_file_name, text);
  return true;
}

std::vector<acceptance> without_stored_cases(std::vector<acceptance> accepted,
                                             const database& results, const rename_table& renames) {
  const std::vector<series_key>& stored = results.series();
  std::erase_if(accepted, [&](const acceptance& each) {
    // Positions and the counters of footprints need no series of their own.
    const bool is_derived = each.metric.kind() != metric_kind::own_counter;
    return stored.empty() || std::ranges::any_of(stored, [&](const series_key& key) {
             return (is_derived || key.metric == each.metric) &&
                    (matches_pattern(each.pattern, key.name) ||
                     matches_pattern(each.pattern, renames.current_name(key.name)));
           });
  });
  return accepted;
}

}  // namespace perfcheck
