#pragma once

// The C interface that perfcheck/_native.py mirrors. It is not for two threads at once. A function
// that returns text returns null if all went well, and else why not; the text lasts until the next.

#include <cstddef>

extern "C" {

// Gets the stream on which to queue. Returns 1, or else the case fails.
using perfcheck_callback = int (*)(void* stream);

struct perfcheck_case {
  const char* name;        // null for an autotuner's candidate, which leaves no record or range
  const char* parameters;  // a digest of those that the name does not show, or null
  perfcheck_callback first_calls;  // once, before any timing; it may compile, tune and wait
  perfcheck_callback callable;
  perfcheck_callback reset;  // or null
  perfcheck_callback check;  // or null; it returns 2 for a wrong result
  void* stream;
  int has_stream;  // else the callable must use the one that it gets
  int warm_cache;
  int sustained;
  int transfer;
  int count_host_activity;
  int batch;  // this and the rest are 0 if not given
  double bytes;
  double operations;
  double precision;
  double budget_seconds;
};

struct perfcheck_result {
  double time_ns;
  double standard_error_ns;
  double host_ns;  // 0 if it was not measured
  const float* samples_ns;
  std::size_t samples;
  const char* kind;
  const char* advice;
  int has_raised;  // the only one that is set after a failure: a callback caused it
};

// A variable from the runner, or null. The first call of any function waits for the process's turn.
const char* perfcheck_setting(const char* name);

// Opens a case or a test, so that a crash is laid at its door. Sets `is_avoided` if it has ended a
// process before, and must not run.
const char* perfcheck_begin(const char* name, int* is_avoided);
const char* perfcheck_measure(const perfcheck_case* definition, perfcheck_result* result);
const char* perfcheck_count(const char* name, const char* counter, double value);
// Closes it, and records its result. `status` is `ok`, `failed` or `skipped`.
const char* perfcheck_end(const char* name, const char* status, const char* message);

// After a fault that only a new process recovers from.
int perfcheck_has_lost_device();
}
