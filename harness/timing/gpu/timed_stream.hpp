#pragma once

#include <functional>
#include <optional>

#include "harness/timing/core/card_pacer.hpp"
#include "harness/timing/gpu/cuda_handles.hpp"
#include "harness/timing/gpu/harness_kernels.hpp"

namespace perfcheck {

using stream_work = std::function<void(cudaStream_t)>;

struct event_sample {
  double elapsed_ns = 0;
  double enqueue_ns = 0;  // the host's time in the callable
  double polls = 0;
  // The SM's cycles in a span a little longer than the sample. Both are 0 if they were not read.
  double cycles = 0;
  double cycles_span_ns = 0;
};

// A stream on which cases are timed, with what it takes to hold it and to evict L2.
class timed_stream {
 public:
  // One of each for the process: a callable may keep the stream that it was given.
  static timed_stream& own();
  // A callable's own stream. Its events span all of the context's streams where the driver can do
  // that. Else those of stream 0 span the blocking ones, which include each thread's default
  // stream.
  static timed_stream& of_callable(cudaStream_t stream);

  cudaStream_t get() const { return stream_; }
  bool spans_context() const { return context_ != nullptr; }
  // Whether samples read the SM clock, which takes a kernel on either side of the events.
  void set_reads_clock(bool reads_clock) { reads_clock_ = reads_clock; }

  // Evicts by reading. Writing would leave dirty lines, whose write-back the callable would pay.
  void evict_cache();
  idle_reading idle(double duration_ns);

  // Queues start event, work and stop event behind a spinning kernel, so that the host's launch
  // delay drops out. Nothing if the work waited for the GPU and the hold timed out.
  std::optional<event_sample> time_held(const stream_work& work, double timeout_seconds);
  event_sample time_unheld(const stream_work& work);

  // Counts up with every kernel that this context launches, on any stream.
  std::uint64_t launch_number();

 private:
  timed_stream(cudaStream_t stream, bool spans_context);
  void synchronize() const;
  double enqueue_between_events(const stream_work& work);
  event_sample await_stop(double enqueue_ns);

  cudaStream_t stream_;
  void* context_ = nullptr;
  bool reads_clock_ = false;
  int processors_ = device_attribute(cudaDevAttrMultiProcessorCount);
  unique_event start_ = make_event();
  unique_event stop_ = make_event();
  // It cannot serve as the stop event: once it spans several streams, its time is of no use.
  unique_event all_work_ = make_event(cudaEventDisableTiming);
  unique_cuda<shared_flags*, cudaFreeHost> flags_;
};

}  // namespace perfcheck
