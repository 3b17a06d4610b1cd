#pragma once

#include <cupti.h>

namespace perfcheck::tracer {

// CUPTI's records miss a graph's allocations, and some blocks of `cuMemCreate`. This writes both
// from the arguments of a driver call that has succeeded, and returns whether there were any. It
// may call the driver.
bool write_unreported_memory(CUpti_CallbackId function, const void* arguments);

}  // namespace perfcheck::tracer
