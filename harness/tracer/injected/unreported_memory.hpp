#pragma once

#include <cupti.h>

namespace perfcheck::tracer {

// CUPTI has no records for `cuMemCreate` or for a graph's allocations. This writes them from the
// arguments of a driver call that has succeeded, and ignores other calls. It may call the driver.
void write_unreported_memory(CUpti_CallbackId function, const CUpti_CallbackData& call);

}  // namespace perfcheck::tracer
