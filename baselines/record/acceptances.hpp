#pragma once

#include <span>
#include <vector>

#include "baselines/model/policy.hpp"

namespace perfcheck {

// For each acceptance of a newer perfcheck.toml, the one of an older that it is, edited or not.
// Null for one that was added. Only an entry that is gone as it was worded can have been edited, so
// a second entry beside an old one is new however alike they are.
std::vector<const acceptance*> former_versions(std::span<const acceptance> older,
                                               std::span<const acceptance> newer);

}  // namespace perfcheck
