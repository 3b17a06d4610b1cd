#include "app/workflows/compare/config_changes.hpp"

#include <algorithm>
#include <iterator>

#include "app/project/policy_source.hpp"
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

}  // namespace

std::vector<std::string> config_changes_since(const project& here, const std::string& commit) {
  const project_config base = readable_config_at(here, commit);
  std::vector<std::string> changes = policy_changes(base.policy, here.config.policy);
  std::ranges::move(reading_changes(readings_of(base), readings_of(here.config)),
                    std::back_inserter(changes));
  return changes;
}

}  // namespace perfcheck
