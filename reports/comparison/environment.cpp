#include "reports/comparison/environment.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "baselines/record/inputs.hpp"
#include "baselines/record/summaries.hpp"

namespace perfcheck {
namespace {

using text_map = std::map<std::string, std::string>;

void add_if_different(std::vector<environment_difference>& differences, std::string what,
                      const std::string& baseline, const std::string& candidate) {
  if (baseline != candidate) differences.push_back({std::move(what), baseline, candidate});
}

void add_differing_entries(std::vector<environment_difference>& differences,
                           const text_map& baseline, const text_map& candidate) {
  text_map keys = baseline;
  keys.insert(candidate.begin(), candidate.end());
  const auto value_in = [](const text_map& side, const std::string& key) {
    return side.contains(key) ? side.at(key) : "none";
  };
  for (const auto& entry : keys) {
    add_if_different(differences, entry.first, value_in(baseline, entry.first),
                     value_in(candidate, entry.first));
  }
}

void add_differing_workloads(std::vector<environment_difference>& differences,
                             const run_details& baseline, const run_details& candidate) {
  for (const auto& [program, parts] : candidate.workloads) {
    if (!baseline.workloads.contains(program)) continue;
    const std::size_t first = differences.size();
    add_differing_entries(differences, baseline.workloads.at(program), parts);
    for (std::size_t i = first; i < differences.size(); ++i)
      differences[i].what = fmt::format("workload of {} ({})", program, differences[i].what);
  }
}

// A library is told by its version if it has one, and any other binary by its hash.
void add_differing_files(std::vector<environment_difference>& differences,
                         const run_details& baseline, const run_details& candidate) {
  std::set<std::string> told;
  for (const program_inputs& now : candidate.inputs) {
    const std::string any_case = now.commands.empty() ? "" : now.commands.front();
    for (const footprint_cause& each : changed_dependencies(baseline, candidate, any_case)) {
      if (!told.insert(each.subject).second) continue;
      differences.push_back({each.subject, std::get<std::string>(each.baseline),
                             std::get<std::string>(each.candidate)});
    }
  }
  const auto untold = [&](text_map hashes) {
    std::erase_if(hashes, [&](const auto& each) {
      return told.contains(each.first.substr(0, each.first.find(".so")) + ".so");
    });
    for (auto& [name, hash] : hashes) hash = hash.substr(0, 12);
    return hashes;
  };
  add_differing_entries(differences, untold(baseline.binaries), untold(candidate.binaries));
}

struct card_reading {
  const char* what;
  const char* unit;
  std::optional<int> round_conditions::*field;
  double worth_telling;  // readings wander by less than this on an idle card
};

std::optional<double> typical_reading(const run_details& run, const card_reading& reading) {
  std::vector<double> values;
  for (const round_conditions& round : run.conditions) {
    if (const auto& value = round.*reading.field) values.push_back(*value);
  }
  return values.empty() ? std::nullopt : std::optional{median_of(std::move(values))};
}

std::string throttling_of(const run_details& run) {
  std::set<std::string> reasons;
  for (const round_conditions& round : run.conditions) {
    reasons.insert(round.throttle_reasons.begin(), round.throttle_reasons.end());
  }
  return reasons.empty() ? "none" : fmt::to_string(fmt::join(reasons, ", "));
}

}  // namespace

void describe_environments(platform_comparison& platform, const run_details& baseline,
                           const run_details& candidate) {
  std::vector<environment_difference> found;
  add_if_different(found, "card", platform.baseline->card, platform.candidate->card);
  add_if_different(found, "driver", platform.baseline->driver, platform.candidate->driver);
  add_differing_entries(found, baseline.environment, candidate.environment);
  for (const card_reading& reading :
       {card_reading{"SM clock", "MHz", &round_conditions::sm_clock_mhz, 15},
        card_reading{"memory clock", "MHz", &round_conditions::memory_clock_mhz, 15},
        card_reading{"temperature", "°C", &round_conditions::temperature_c, 10}}) {
    const auto before = typical_reading(baseline, reading);
    const auto after = typical_reading(candidate, reading);
    if (before && after && std::abs(*after - *before) >= reading.worth_telling) {
      found.push_back({reading.what, fmt::format("{:.0f} {}", *before, reading.unit),
                       fmt::format("{:.0f} {}", *after, reading.unit)});
    }
  }
  add_if_different(found, "throttling", throttling_of(baseline), throttling_of(candidate));
  add_differing_entries(found, baseline.settings, candidate.settings);
  std::erase_if(found, [](const auto& each) { return each.what == shard_times_setting; });
  add_differing_workloads(found, baseline, candidate);
  add_differing_files(found, baseline, candidate);
  platform.differences = std::move(found);
  platform.same_binaries = ran_same_code(baseline, candidate);
}

}  // namespace perfcheck
