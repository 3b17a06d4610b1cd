#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/workflows/paired/builds/side.hpp"
#include "baselines/model/reasons.hpp"

namespace perfcheck {

// What `ab` and `profile` are told about the old code.
struct baseline_request {
  std::optional<std::string> ref;
  std::vector<std::string> executables;  // already built; `ref` then only names their commit
  std::optional<std::string> python;     // that runs the candidate's own commands
  bool merge_base = false;

  bool is_built() const { return ref && executables.empty(); }
  bool is_given() const { return ref || python || !executables.empty(); }
};

struct requested_baseline {
  std::string commit = unspecified_key;
  baseline_goal goal = baseline_goal::named_commit;
};

// The commit that a pin or ref stands for. Throws if there is none.
std::string commit_to_build(const project& here, const std::string& ref);

// The candidate is the commit of `ref` or, without one, the working tree.
source_state candidate_source(const project& here, const std::optional<std::string>& ref);
// `baseline` is the commit that will be built for the other side, if one will.
built_side side_of_candidate(const project& here, side_maker& sides,
                             const std::optional<std::string>& ref, const std::string& baseline,
                             const project_config& question);

// A branch means its merge base with the candidate, as in `compare`; any other ref means itself.
// Throws `unbuildable_error` if there is no merge base.
requested_baseline resolve_baseline(const project& here, const baseline_request& request,
                                    const source_state& candidate);

// The baseline's counterpart of `candidate`, renamed cases included.
built_side side_of_baseline(side_maker& sides, const baseline_request& request,
                            const std::string& commit, const built_side& candidate,
                            const gate_policy& policy);

}  // namespace perfcheck
