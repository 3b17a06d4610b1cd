#pragma once

#include <cupti.h>

namespace perfcheck::tracer {

// Writes the module's machine code to a file, for the reader to find its kernels in.
void keep_cubin(const CUpti_ResourceData& loaded);

}  // namespace perfcheck::tracer
