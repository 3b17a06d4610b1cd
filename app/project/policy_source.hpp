#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/project/project.hpp"

namespace perfcheck {

// What the command line says about the policy.
struct policy_request {
  std::optional<std::string> threshold;
  std::optional<std::string> max_age;
  bool strict = false;
  // Take the rules from this ref's perfcheck.toml. Of the working tree's, only the acceptances,
  // renames and removals count, so that a pull request cannot quietly loosen its own gate.
  std::optional<std::string> from_ref;
};

// The perfcheck.toml of `from_ref`, if there is such a ref.
std::optional<project_config> requested_rules(const project& here, const policy_request& request);
gate_policy requested_policy(const project& here, const policy_request& request);

// perfcheck.toml at a commit; the defaults where it is absent or broken, since an old commit's file
// must not block the commit that mends it.
project_config readable_config_at(const project& here, const std::string& commit);

// `policy` without the acceptances that `baseline_commit` already has: their step is behind it.
gate_policy without_spent_acceptances(const project& here, gate_policy policy,
                                      const std::string& baseline_commit);

// Whether two commits differ, but only in what perfcheck.toml says about verdicts.
bool changes_only_policy(const project& here, const std::string& older, const std::string& newer);

}  // namespace perfcheck
