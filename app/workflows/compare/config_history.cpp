#include "app/workflows/compare/config_history.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <string_view>

#include "app/project/policy_source.hpp"
#include "app/workflows/measure/requested_programs.hpp"
#include "baselines/record/acceptances.hpp"
#include "baselines/record/dates.hpp"
#include "reports/comparison/config_changes.hpp"
#include "support/error.hpp"

namespace perfcheck {
namespace {

using acceptance_list = std::vector<acceptance>;

// None if the text is no valid configuration.
std::optional<acceptance_list> acceptances_in(std::string_view text) {
  try {
    return parse_config(text, config_file_name).policy.acceptances;
  } catch (const user_error&) {
    return std::nullopt;
  }
}

// Cuts off the whole tables with which both versions start and end. Reading every version in full
// would take time with the square of their number.
void keep_differing_tables(std::string_view& older, std::string_view& newer) {
  const auto alike =
      static_cast<std::size_t>(std::ranges::mismatch(older, newer).in1 - older.begin());
  const std::size_t start = older.substr(0, alike).rfind("\n[") + 1;
  older.remove_prefix(start);
  newer.remove_prefix(start);
  const auto tail =
      std::mismatch(older.rbegin(), older.rend(), newer.rbegin(), newer.rend()).first.base();
  const std::size_t end = older.find("\n[", static_cast<std::size_t>(tail - older.begin()));
  if (end == std::string_view::npos) return;
  newer.remove_suffix(older.size() - end - 1);
  older = older.substr(0, end + 1);
}

// The arrivals that are still to be found, by the wording of their entry in some version.
using traced_entries = std::multimap<acceptance, acceptance_arrival*>;

// The entries of two versions, less some that both have.
struct differing_entries {
  acceptance_list older;
  acceptance_list newer;
};

// None if a version cannot be read, which then neither adds nor drops anything.
std::optional<differing_entries> entries_of(std::string_view older, std::string_view newer,
                                            const traced_entries& traced) {
  const auto read = [](std::string_view before,
                       std::string_view after) -> std::optional<differing_entries> {
    auto had = acceptances_in(before);
    auto has = acceptances_in(after);
    if (!had || !has) return std::nullopt;
    return differing_entries{std::move(*had), std::move(*has)};
  };
  std::string_view before = older;
  std::string_view after = newer;
  keep_differing_tables(before, after);
  // A cut through a text of several lines leaves pieces that are refused.
  const auto in_pieces = read(before, after);
  // A copy's original may lie in what was cut off.
  const auto has_copy = [&](const acceptance& each) { return traced.count(each) > 1; };
  return in_pieces && std::ranges::none_of(in_pieces->newer, has_copy) ? in_pieces
                                                                       : read(older, newer);
}

// Goes back one version. What the newer one added has arrived at `run`.
void trace_back(traced_entries& traced, const differing_entries& entries, std::uint32_t run) {
  const auto former = former_versions(entries.older, entries.newer);
  traced_entries reworded;
  for (std::size_t i = 0; i < former.size(); ++i) {
    const acceptance& entry = entries.newer[i];
    if (former[i] != nullptr && *former[i] == entry) continue;
    for (auto [each, end] = traced.equal_range(entry); each != end; each = traced.erase(each)) {
      each->second->run = run;
      if (former[i] != nullptr) reworded.emplace(*former[i], each->second);
    }
  }
  traced.merge(reworded);
}

// Walks the versions from the newest back, past those of commits that git does not know.
void trace_versions(std::vector<acceptance_arrival>& arrivals, const acceptance_list& acceptances,
                    const std::vector<file_version>& versions) {
  auto first = static_cast<std::uint32_t>(versions.size());
  traced_entries traced;
  for (std::size_t i = 0; i < acceptances.size(); ++i) traced.emplace(acceptances[i], &arrivals[i]);
  const std::string* newer = nullptr;
  for (std::uint32_t run = first; run-- > 0;) {
    const std::string* text = versions[run].get();
    if (text == nullptr) continue;
    std::optional<differing_entries> entries;
    if (newer == nullptr) {
      if (auto listed = acceptances_in(*text)) entries = {std::move(*listed), acceptances};
    } else if (text != newer) {
      entries = entries_of(*text, *newer, traced);
    }
    if (entries) {
      trace_back(traced, *entries, newer == nullptr ? std::uint32_t(versions.size()) : first);
      newer = text;
    }
    first = run;
  }
  if (newer == nullptr) return;
  for (const auto& [accepted, arrival] : traced) arrival->run = first;
}

std::vector<command_reading> readings_of(const project_config& config) {
  std::vector<command_reading> readings;
  for (const configured_benchmark& each : config.benchmarks) {
    if (each.reading) readings.push_back(*each.reading);
  }
  return readings;
}

// Without the values, which may be secrets.
void add_workload_changes(std::vector<std::string>& changes, const project_config& base,
                          const project_config& ours, const std::filesystem::path& root) {
  const project_config as_before = asked_as(ours, base, root);
  std::map<std::string, std::vector<std::string>> programs;  // by key
  for (std::size_t i = 0; i < ours.benchmarks.size(); ++i) {
    const configured_benchmark& now = ours.benchmarks[i];
    const configured_benchmark& before = as_before.benchmarks[i];
    const std::string name = now.reading ? now.reading->name : now.path.string();
    if (now.arguments != before.arguments) programs["the arguments"].push_back(name);
    if (now.environment != before.environment) programs["`env`"].push_back(name);
    if (now.directory != before.directory) programs["`cwd`"].push_back(name);
    if (now.not_workload != before.not_workload) programs["`not_workload`"].push_back(name);
  }
  for (const auto& [key, names] : programs) changes.push_back(change_for_programs(key, names));
  for (const std::string& pattern : ours.common_libraries) {
    if (std::ranges::count(base.common_libraries, pattern) == 0)
      changes.push_back(added_common_library(pattern));
  }
}

}  // namespace

std::vector<acceptance_arrival> find_arrivals(const project& here,
                                              const acceptance_list& acceptances,
                                              const std::vector<run_header>& runs,
                                              const std::string& baseline_tip) {
  std::vector<acceptance_arrival> arrivals(acceptances.size(),
                                           {static_cast<std::uint32_t>(runs.size())});
  if (arrivals.empty()) return arrivals;
  std::vector<file_version> versions(runs.size());
  if (here.git) {
    std::vector<std::string> commits;
    commits.reserve(runs.size());
    for (const run_header& run : runs) commits.push_back(run.commit);
    versions = here.git->versions_at(commits, config_file_name);
    trace_versions(arrivals, acceptances, versions);
  }
  if (here.git && !baseline_tip.empty()) {
    const auto listed =
        acceptances_in(here.git->file_at(baseline_tip, config_file_name).value_or(""))
            .value_or(acceptance_list{});
    const auto on_baseline = former_versions(listed, acceptances);
    for (std::size_t i = 0; i < arrivals.size(); ++i)
      arrivals[i].is_on_baseline = on_baseline[i] != nullptr;
  }

  const timestamp_us now = current_time();
  for (std::size_t i = 0; i < arrivals.size(); ++i) {
    std::uint32_t& arrival = arrivals[i].run;
    const std::optional<timestamp_us>& date = acceptances[i].date;
    if (!date) continue;
    std::uint32_t earliest = arrival == runs.size() ? 0 : arrival;
    while (earliest > 0 && versions[earliest - 1] == nullptr) --earliest;
    const auto is_later = [&](const run_header& run) {
      return run.date > *date && run.date <= now;
    };
    arrival = static_cast<std::uint32_t>(
        std::find_if(runs.begin() + earliest, runs.begin() + arrival, is_later) - runs.begin());
  }
  return arrivals;
}

std::vector<std::string> config_changes_since(const project& here, const std::string& commit) {
  const project_config base = readable_config_at(here, commit);
  std::vector<std::string> changes = policy_changes(base.policy, here.config.policy);
  std::ranges::move(reading_changes(readings_of(base), readings_of(here.config)),
                    std::back_inserter(changes));
  add_workload_changes(changes, base, here.config, here.root);
  return changes;
}

}  // namespace perfcheck
