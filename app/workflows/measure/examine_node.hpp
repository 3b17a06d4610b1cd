#pragma once

#include <vector>

#include "app/workflows/measure/measure_request.hpp"
#include "baselines/model/node_finding.hpp"

namespace perfcheck {

// Looks at all that a run depends on, and changes none of it.
std::vector<node_finding> examine_node(const project& here, const measure_request& request);

}  // namespace perfcheck
