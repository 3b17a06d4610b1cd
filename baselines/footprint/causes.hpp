#pragma once

#include <vector>

#include "baselines/model/comparison.hpp"

namespace perfcheck {

// Every difference, subject by subject. The subject that most likely costs time comes first.
cause_list causes_between(const case_footprint& baseline, const case_footprint& candidate);

// Gives each row that has both footprints its causes.
void add_causes(std::vector<case_verdict>& rows);

}  // namespace perfcheck
