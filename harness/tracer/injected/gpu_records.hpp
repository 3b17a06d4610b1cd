#pragma once

namespace perfcheck::tracer {

// Has CUPTI record kernels, copies, fills and, for footprints, memory, and passes them to the
// trace. Throws if it cannot.
void record_gpu_work();

// Gets the records of all finished work from CUPTI. Once the process is ending, `is_last` also gets
// those that share a buffer with unfinished work.
void collect_gpu_work(bool is_last);

}  // namespace perfcheck::tracer
