#pragma once

// What the injected library writes for each process, a line for each event. Fields are separated by
// one space, and a last field of text may hold more. Only the perfcheck that came with the library
// reads it.

namespace perfcheck::trace_format {

constexpr const char* folder_variable = "PERFCHECK_TRACE_FOLDER";
// Files to try, separated by colons, if the program has no copy of CUPTI.
constexpr const char* cupti_variable = "PERFCHECK_TRACE_CUPTI";
// Set to let kernels of several streams overlap.
constexpr const char* overlap_variable = "PERFCHECK_TRACE_OVERLAP";

enum class line : char {
  // On the host, in the order in which they happened.
  push = '(',            // THREAD DOMAIN NAME
  pop = ')',             // THREAD DOMAIN
  start = '[',           // RANGE DOMAIN NAME: a range that belongs to no thread
  end = ']',             // RANGE
  launch = 'L',          // THREAD CALL: work on the GPU must follow
  possible_work = 'P',   // THREAD CALL: a copy, a fill, or a launch during a stream capture
  refused = 'R',         // THREAD CALL ERROR
  profiler_start = '>',  // cudaProfilerStart
  profiler_stop = '<',

  // On the GPU, some time after their calls.
  kernel_name = 'N',  // ID NAME, before its first use
  // CALL START_NS END_NS ID GRID_X _Y _Z BLOCK_X _Y _Z REGISTERS SHARED_BYTES LOCAL_BYTES
  kernel = 'K',
  copy = 'C',  // CALL START_NS END_NS BYTES DIRECTION, as CUPTI numbers them
  fill = 'F',  // CALL START_NS END_NS BYTES

  complete = '.',  // every call so far is in the file
  error = '!',     // TEXT
};

}  // namespace perfcheck::trace_format
