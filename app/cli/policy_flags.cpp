#include "app/cli/policy_flags.hpp"

namespace perfcheck {

void add_threshold_flag(command& target, policy_request& request) {
  target.add({"--threshold", &request.threshold,
              "The smallest change that counts, for every case (default: 1%)", "PERCENT"});
}

void add_policy_flags(command& target, policy_request& request) {
  add_threshold_flag(target, request);
  target.add({"--strict", &request.strict,
              "Exit 3 if any case is inconclusive or was left out by a filter"});
  target.add({"--policy-from", &request.from_ref,
              "Take thresholds and gates from this ref's perfcheck.toml, and only acceptances, "
              "renames and removals from the working tree's",
              "REF"});
}

}  // namespace perfcheck
