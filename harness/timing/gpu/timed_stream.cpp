#include "harness/timing/gpu/timed_stream.hpp"

#include <map>

#include "harness/timing/core/sampler.hpp"
#include "harness/timing/gpu/refusals.hpp"

namespace perfcheck {
namespace {

struct eviction_buffer {
  std::size_t bytes = 2 * static_cast<std::size_t>(device_attribute(cudaDevAttrL2CacheSize));
  unique_cuda<void*, cudaFree> zeros;

  explicit eviction_buffer(cudaStream_t stream) {
    void* memory = nullptr;
    check_cuda(cudaMalloc(&memory, bytes), "cannot allocate the buffer that evicts L2");
    zeros.reset(memory);
    check_cuda(cudaMemsetAsync(memory, 0, bytes, stream), "cannot clear that buffer");
  }
};

// Whether the driver could do it.
bool call_for_context(const char* function, void* context, const unique_event& event) {
  return cuda_driver().call(function, context, event.get()) == 0;
}

}  // namespace

timed_stream& timed_stream::own() {
  static const unique_stream stream = make_stream();
  static timed_stream timed{stream.get(), false};
  return timed;
}

timed_stream& timed_stream::of_callable(cudaStream_t stream) {
  static std::map<cudaStream_t, timed_stream> known;
  if (stream == nullptr) stream = cudaStreamLegacy;
  if (!known.contains(stream)) known.emplace(stream, timed_stream{stream, true});
  return known.at(stream);
}

timed_stream::timed_stream(cudaStream_t stream, bool spans_context) : stream_(stream) {
  void* memory = nullptr;
  check_cuda(cudaHostAlloc(&memory, sizeof(shared_flags), cudaHostAllocMapped),
             "cannot allocate the hold's flag");
  flags_.reset(new (memory) shared_flags{.released = 1});

  // Loading a kernel may synchronise, which behind a hold would deadlock.
  launch_hold(flags_.get(), 0, get());
  launch_stamp(flags_.get(), processors_, get());
  evict_cache();
  synchronize();

  if (!spans_context) return;
  cuda_driver().call("cuCtxGetCurrent", &context_);
  if (!call_for_context("cuCtxRecordEvent", context_, all_work_)) context_ = nullptr;
}

void timed_stream::synchronize() const {
  check_cuda(cudaStreamSynchronize(get()), "the callable failed");
}

void timed_stream::evict_cache() {
  static const eviction_buffer buffer{get()};
  launch_eviction(buffer.zeros.get(), buffer.bytes, get());
  check_cuda(cudaGetLastError(), "cannot launch the harness's kernels");
}

idle_reading timed_stream::idle(double duration_ns) {
  launch_idle(flags_.get(), static_cast<std::uint64_t>(duration_ns), get());
  check_cuda(cudaGetLastError(), "cannot launch the harness's kernels");
  synchronize();
  return {.cycles = static_cast<double>(flags_->cycles),
          .elapsed_ns = static_cast<double>(flags_->elapsed_ns),
          .lost_ns = static_cast<double>(flags_->lost_ns),
          .interruptions = flags_->interruptions};
}

double timed_stream::enqueue_between_events(const stream_work& work) {
  const auto check_context = [](bool succeeded) {
    if (succeeded) return;
    check_cuda(cudaDeviceSynchronize(), "the callable failed");
    throw std::runtime_error("cannot put events around all of the context's streams");
  };
  flags_->cycles = 0;
  flags_->elapsed_ns = 0;
  check_cuda(cudaEventRecord(start_.get(), get()), "cannot record the start event");
  if (spans_context()) check_context(call_for_context("cuCtxWaitEvent", context_, start_));
  const double start = steady_seconds();
  work(get());
  const double enqueue_ns = (steady_seconds() - start) * 1e9;
  if (spans_context()) {
    check_context(call_for_context("cuCtxRecordEvent", context_, all_work_));
    check_cuda(cudaStreamWaitEvent(get(), all_work_.get()), "the callable failed");
  }
  check_cuda(cudaEventRecord(stop_.get(), get()), "the callable failed");
  // A launch that was refused would otherwise read as a very fast kernel.
  check_refusals("the callable failed");
  if (reads_clock_) launch_stamp(flags_.get(), processors_, get());
  return enqueue_ns;
}

event_sample timed_stream::await_stop(double enqueue_ns) {
  event_sample sample{.enqueue_ns = enqueue_ns};
  cudaError_t status = cudaSuccess;
  while ((status = cudaEventQuery(stop_.get())) == cudaErrorNotReady) ++sample.polls;
  check_cuda(status, "the callable failed");
  float elapsed_ms = 0;
  check_cuda(cudaEventElapsedTime(&elapsed_ms, start_.get(), stop_.get()),
             "cannot read the events");
  sample.elapsed_ns = elapsed_ms * 1e6;
  synchronize();
  sample.cycles = static_cast<double>(flags_->cycles);
  sample.cycles_span_ns = static_cast<double>(flags_->elapsed_ns);
  return sample;
}

std::optional<event_sample> timed_stream::time_held(const stream_work& work,
                                                    double timeout_seconds) {
  flags_->released = 0;
  flags_->timed_out = 0;
  launch_hold(flags_.get(), static_cast<std::uint64_t>(timeout_seconds * 1e9), get());
  // If this throws, the hold's own timeout ends it.
  const double enqueue_ns = enqueue_between_events(work);
  flags_->released = 1;
  const event_sample sample = await_stop(enqueue_ns);
  if (flags_->timed_out != 0) return std::nullopt;
  return sample;
}

event_sample timed_stream::time_unheld(const stream_work& work) {
  flags_->released = 1;
  if (reads_clock_) launch_hold(flags_.get(), 0, get());  // for its stamp
  // A running eviction would hide part of the host's time, which here belongs to the sample.
  synchronize();
  return await_stop(enqueue_between_events(work));
}

std::uint64_t timed_stream::launch_number() {
  launch_numbered(flags_.get(), get());
  synchronize();
  return flags_->launch_number;
}

}  // namespace perfcheck
