#pragma once

#include "harness/timing/gpu/timed_stream.hpp"

// Finds out what a callable queues, and whether any of it escapes the timed stream.
namespace perfcheck {

struct captured_work {
  cudaError_t status = cudaSuccess;
  unique_graph graph;  // null unless the capture succeeded
};

// Records, without running it, what `work` queues on the stream and on those that fork from it.
// Whatever it queues elsewhere does run.
captured_work capture(cudaStream_t stream, const stream_work& work);

bool is_empty_graph(cudaGraph_t graph);
// Whether the graph copies to or from the host, or calls it.
bool involves_host(cudaGraph_t graph);

// These throw, naming the fix, if work escapes the timed stream. Such a case would read 3 µs for
// ever. `prepare` runs before each call of `work`, and must leave the device idle.

// Under capture the timed stream runs nothing, so any kernel that is launched has escaped. Returns
// the graph, or null if the callable cannot be captured.
unique_graph probe_by_capture(timed_stream& stream, const stream_work& work,
                              const std::function<void()>& prepare);

// A blocking cudaMemcpy leaves nothing running, so it has not escaped; but it would pass during the
// hold, untimed. Call this for a callable that can be captured.
bool uses_stream_0(timed_stream& stream, const stream_work& work);

// For callables that cannot be captured: the device must be idle once the stop event has passed.
void probe_by_leftovers(timed_stream& stream, const stream_work& work,
                        const std::function<void()>& prepare);

// For callables that take no stream. They must queue something, or this throws `no_gpu_work`; and
// where the driver's events do not span the context, nothing on another non-blocking stream.
void probe_own_stream(timed_stream& stream, const stream_work& work,
                      const std::function<void()>& prepare);

}  // namespace perfcheck
