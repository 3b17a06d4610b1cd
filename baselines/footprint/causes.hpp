#pragma once

#include <functional>
#include <vector>

#include "baselines/model/comparison.hpp"

namespace perfcheck {

// Every difference, subject by subject. The subject that most likely costs time comes first.
cause_list causes_between(const case_footprint& baseline, const case_footprint& candidate);

using details_by_run = std::function<const run_details&(const std::string& id)>;

// Gives each row the differences of its footprints, if it has both, and a suspect row those of its
// dependencies.
void add_causes(std::vector<case_verdict>& rows, const details_by_run& details_of);

}  // namespace perfcheck
