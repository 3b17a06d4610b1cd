#include "harness/timing/gpu/gpu_callable.hpp"

#include <algorithm>

#include "harness/timing/gpu/case_isolation.hpp"
#include "harness/timing/gpu/escape_probe.hpp"
#include "harness/timing/gpu/refusals.hpp"

namespace perfcheck {
namespace {

// Three holds in a row that time out end within a second.
constexpr double shortest_hold_seconds = 0.01;
constexpr double longest_hold_seconds = 0.25;

}  // namespace

gpu_callable::gpu_callable(const detail::case_definition& definition, running_case& running)
    : definition_(definition),
      running_(running),
      stream_(definition.own_stream ? timed_stream::of_callable(*definition.own_stream)
                                    : timed_stream::own()),
      work_(definition.callable),
      hold_seconds_(longest_hold_seconds),
      involves_host_(running.plan().transfer || definition.is_transfer) {
  if (stream_.get() == cudaStreamLegacy && definition.batch) {
    throw std::invalid_argument(
        "batched() needs a callable that takes a stream, as no graph can capture stream 0");
  }
  stream_.set_reads_clock(running.plan().timed);
  if (!definition.own_stream) clear_access_window(stream_.get());
}

bool gpu_callable::is_cold() const {
  return !definition_.warm_cache && !definition_.batch && !definition_.sustained;
}

void gpu_callable::reset() const {
  if (!definition_.reset) return;
  definition_.reset(stream_.get());
  check_refusals("the reset failed");
  check_cuda(cudaDeviceSynchronize(), "the reset failed");
}

std::optional<event_sample> gpu_callable::take(bool held, std::optional<int> index) {
  reset();
  if (is_cold()) {
    release_persisting_lines();
    stream_.evict_cache();
  }
  const auto range = running_.range_of_sample(index);
  return held ? stream_.time_held(work_, hold_seconds_) : stream_.time_unheld(work_);
}

bool gpu_callable::warm_up() {
  // The first call is unheld: it loads kernels and lets libraries allocate, which synchronises.
  work_ = [this](cudaStream_t stream) {
    definition_.callable(stream);
    find_runtime_copies();
  };
  take(false);
  work_ = definition_.callable;
  bool held = running_.plan().hold && try_holding();
  if (running_.plan().verify) held = look_for_escapes(held);
  if (definition_.batch) switch_to_graph(*definition_.batch, held);
  return held;
}

bool gpu_callable::try_holding() {
  if (running_.plan().verify) {  // later rounds know that the hold will not time out
    const double enqueue_seconds = take(false)->enqueue_ns * 1e-9;
    hold_seconds_ = std::min(shortest_hold_seconds + 3 * enqueue_seconds, longest_hold_seconds);
  }
  return can_be_held([this](bool held, std::optional<int>) -> std::optional<double> {
    const std::optional<event_sample> sample = take(held);
    return sample ? std::optional{sample->elapsed_ns} : std::nullopt;
  });
}

// Returns whether the samples can still be held.
bool gpu_callable::look_for_escapes(bool held) {
  const auto prepare = [this] {
    reset();
    check_cuda(cudaDeviceSynchronize(), "the callable failed");
  };
  // A graph would leave out what runs on other streams.
  if (definition_.own_stream && !definition_.batch) {
    probe_own_stream(stream_, work_, prepare);
    return held;
  }
  unique_graph graph;
  if (held && running_.plan().capture) {
    running_.report_progress(capture_phase);
    graph = probe_by_capture(stream_, work_, prepare);
    running_.report_progress("warm-up");
  }
  if (!graph) {
    probe_by_leftovers(stream_, work_, prepare);
    return held;
  }
  involves_host_ = involves_host_ || perfcheck::involves_host(graph.get());
  running_.report_progress(stream_0_phase);
  prepare();
  held = !uses_stream_0(stream_, work_);
  running_.report_progress("warm-up");
  return held;
}

void gpu_callable::repeat(int times) {
  work_ = [once = work_, times](cudaStream_t stream) {
    for (int call = 0; call < times; ++call) once(stream);
  };
  calls_ *= times;
}

void gpu_callable::switch_to_graph(int calls, bool held) {
  if (calls < 1) throw std::invalid_argument("batched() needs at least one call");
  repeat(calls);
  const captured_work batch = capture(stream_.get(), work_);
  check_cuda(batch.status, "batched() needs a callable that a CUDA graph can capture");
  cudaGraphExec_t graph = nullptr;
  check_cuda(cudaGraphInstantiateWithFlags(&graph, batch.graph.get(), 0), "cannot build the graph");
  graph_.reset(graph);
  work_ = [graph](cudaStream_t stream) {
    check_cuda(cudaGraphLaunch(graph, stream), "cannot launch the graph");
  };
  take(false);  // the first launch uploads it
  take(held);
}

}  // namespace perfcheck
