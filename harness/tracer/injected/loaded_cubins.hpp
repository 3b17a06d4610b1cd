#pragma once

#include <cupti.h>

namespace perfcheck::tracer {

// Whether this trace is for footprints, and so may cost time.
bool is_for_footprints();

// Writes the module's machine code to a file, for the reader to find its kernels in.
void keep_cubin(const CUpti_ResourceData& loaded);

}  // namespace perfcheck::tracer
