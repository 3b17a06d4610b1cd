#include "app/workflows/compare/config_changes.hpp"

#include <algorithm>
#include <iterator>
#include <map>

#include "app/project/policy_source.hpp"
#include "app/workflows/measure/requested_programs.hpp"
#include "reports/comparison/config_changes.hpp"

namespace perfcheck {
namespace {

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

std::vector<std::string> config_changes_since(const project& here, const std::string& commit) {
  const project_config base = readable_config_at(here, commit);
  std::vector<std::string> changes = policy_changes(base.policy, here.config.policy);
  std::ranges::move(reading_changes(readings_of(base), readings_of(here.config)),
                    std::back_inserter(changes));
  add_workload_changes(changes, base, here.config, here.root);
  return changes;
}

}  // namespace perfcheck
