#pragma once

#include "app/workflows/compare/gather_report.hpp"
#include "baselines/store/database.hpp"

namespace perfcheck {

// What `compare` would say, against the main branch unless the request names a baseline. If HEAD
// was not measured, it judges the nearest commit that was, and the outcome is no pass.
comparison report_verdicts(const project& here, const database& results,
                           const page_request& request);

}  // namespace perfcheck
