#pragma once

#include <map>
#include <string>
#include <vector>

#include "baselines/model/comparison.hpp"

namespace perfcheck {

// Every difference, subject by subject. The subject that most likely costs time comes first.
cause_list causes_between(const case_footprint& baseline, const case_footprint& candidate);

using details_by_run = std::map<std::string, run_details>;  // by id

// Gives each row the differences of its footprints, if it has both, and a suspect row those of its
// dependencies. `details` must have the judged runs of the suspect rows.
void add_causes(std::vector<case_verdict>& rows, const details_by_run& details);

}  // namespace perfcheck
