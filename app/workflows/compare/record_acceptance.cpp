#include "app/workflows/compare/record_acceptance.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/project/policy_source.hpp"
#include "baselines/store/database.hpp"
#include "baselines/verdict/gate/policy_rules.hpp"
#include "baselines/verdict/gate/renames.hpp"
#include "reports/comparison/commands.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace perfcheck {
namespace {

bool awaits_commit(const project& here, const acceptance& accepted) {
  if (!here.git) return false;
  const auto waiting = without_spent_acceptances(here, here.config.policy, "HEAD").acceptances;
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

bool record_acceptance(const project& here, const acceptance& accepted) {
  if (awaits_commit(here, accepted)) return false;
  const std::string text =
      with_entry_appended(read_config_text(here.root), acceptance_lines(accepted));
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

bool matches_no_stored_case(const project& here, const acceptance& accepted) {
  const std::vector<series_key> stored = database::open_for_reading(here.database_path).series();
  const rename_table renames{here.config.policy.renames};
  return !stored.empty() && std::none_of(stored.begin(), stored.end(), [&](const series_key& key) {
    return key.metric == accepted.metric &&
           (matches_pattern(accepted.pattern, key.name) ||
            matches_pattern(accepted.pattern, renames.current_name(key.name)));
  });
}

}  // namespace perfcheck
