#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "baselines/git/repository.hpp"
#include "baselines/model/policy.hpp"
#include "baselines/verdict/gate/run_sequence.hpp"

namespace perfcheck {

// The file that holds the acceptances, and its reader, which gives none for text that it refuses.
struct policy_file {
  std::string path;
  std::function<std::optional<std::vector<acceptance>>(std::string_view)> read;
};

// For each acceptance, the run since which every commit has had it, in any wording. Where git
// cannot tell, its date does. `baseline_tip` may be empty.
std::vector<acceptance_arrival> find_arrivals(const std::vector<acceptance>& acceptances,
                                              const std::vector<run_header>& runs,
                                              const std::optional<repository>& git,
                                              const policy_file& file,
                                              const std::string& baseline_tip);

}  // namespace perfcheck
