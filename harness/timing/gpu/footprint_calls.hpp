#pragma once

#include "harness/timing/core/running_case.hpp"

namespace perfcheck {

// Calls the workload for the tracer, with none of the harness's buffers, kernels or waits in the
// range that counts. The result's time is the host's under the tracer, which nobody keeps.
case_result call_for_footprint(const detail::case_definition& definition, running_case& running);

}  // namespace perfcheck
