#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "baselines/model/bisection.hpp"

namespace perfcheck {

// Is `commit` slower than `baseline` by more than `threshold`?
struct probe_question {
  std::string baseline;
  std::string commit;
  double threshold = 0;
  std::optional<double> suspected;  // "no" must rule out a slowdown of this size
};

bisect_probe probe_from_verdict(const probe_question& question, const case_verdict& paired);

// Searches `commits`, which follow `good` in a line and end with the bad one, for the first that is
// slower than `good`. It tries the commits in `likely` before any other.
bisection search_commits(const std::string& good, const std::vector<suspect_commit>& commits,
                         double threshold, const std::set<std::string>& likely,
                         const std::function<bisect_probe(const probe_question&)>& probe);

}  // namespace perfcheck
