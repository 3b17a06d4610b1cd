#include "app/project/policy_source.hpp"

#include <fmt/format.h>

#include <utility>

#include "app/project/quantities.hpp"
#include "baselines/record/acceptances.hpp"
#include "support/error.hpp"

namespace perfcheck {
namespace {

project_config config_at(const project& here, const std::string& commit) {
  const auto text = here.git ? here.git->file_at(commit, config_file_name) : std::nullopt;
  if (!text) return {};
  return parse_config(*text, fmt::format("{} at {:.10}", config_file_name, commit));
}

}  // namespace

std::optional<project_config> requested_rules(const project& here, const policy_request& request) {
  if (!request.from_ref) return std::nullopt;
  const auto commit = here.git ? here.git->resolve(*request.from_ref) : std::nullopt;
  if (!commit) {
    throw user_error(fmt::format("--policy-from: '{}' is no commit of a git repository here",
                                 *request.from_ref));
  }
  return config_at(here, *commit);
}

gate_policy requested_policy(const project& here, const policy_request& request) {
  gate_policy policy = requested_rules(here, request).value_or(here.config).policy;
  policy.acceptances = here.config.policy.acceptances;
  policy.renames = here.config.policy.renames;
  policy.removals = here.config.policy.removals;
  if (request.threshold) {
    policy.threshold = parse_percentage(*request.threshold, "--threshold");
    policy.thresholds.clear();
  }
  if (request.max_age) {
    policy.max_age = static_cast<timestamp_us>(parse_seconds(*request.max_age, "--max-age") *
                                               microseconds_per_second);
  }
  policy.strict = policy.strict || request.strict;
  return policy;
}

project_config readable_config_at(const project& here, const std::string& commit) {
  try {
    return config_at(here, commit);
  } catch (const user_error&) {
    return {};
  }
}

gate_policy without_spent_acceptances(const project& here, gate_policy policy,
                                      const std::string& baseline_commit) {
  if (policy.acceptances.empty()) return policy;
  const std::vector<acceptance> listed =
      readable_config_at(here, baseline_commit).policy.acceptances;
  const auto spent = former_versions(listed, policy.acceptances);
  std::vector<acceptance> all = std::exchange(policy.acceptances, {});
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (spent[i] == nullptr) policy.acceptances.push_back(std::move(all[i]));
  }
  return policy;
}

bool changes_only_policy(const project& here, const std::string& older, const std::string& newer) {
  if (here.git->output({"diff", "--name-only", "--ignore-submodules=none", "-z", older, newer,
                        "--"}) != here.git->project_prefix() + config_file_name + std::string{'\0'})
    return false;
  const auto without_policy = [&](const std::string& commit) {
    project_config config =
        parse_config(here.git->file_at(commit, config_file_name).value_or(""), config_file_name);
    config.policy = {};
    return config;
  };
  try {
    return without_policy(older) == without_policy(newer);
  } catch (const user_error&) {
    return false;
  }
}

}  // namespace perfcheck
