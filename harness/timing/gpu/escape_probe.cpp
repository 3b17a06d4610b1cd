#include "harness/timing/gpu/escape_probe.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <vector>

#include "harness/timing/core/running_case.hpp"
#include "harness/timing/gpu/refusals.hpp"

namespace perfcheck {
namespace {

// An escape shows every time; a descheduled host or the driver's own housekeeping does not.
constexpr int probe_attempts = 5;
// Waiting for an idle device takes a few microseconds.
constexpr double leftover_seconds = 25e-6;
constexpr double idle_hold_seconds = 0.01;
constexpr double shortest_copy_ns = 500;

std::vector<cudaGraphNode_t> nodes_of(cudaGraph_t graph) {
  std::size_t count = 0;
  check_cuda(cudaGraphGetNodes(graph, nullptr, &count), "cannot read the captured graph");
  std::vector<cudaGraphNode_t> nodes(count);
  if (count > 0) {
    check_cuda(cudaGraphGetNodes(graph, nodes.data(), &count), "cannot read the captured graph");
  }
  return nodes;
}

bool is_host_memory(const cudaPitchedPtr& side) {
  if (side.ptr == nullptr) return false;  // this side is a CUDA array
  cudaPointerAttributes attributes{};
  check_cuda(cudaPointerGetAttributes(&attributes, side.ptr), "cannot inspect a copy");
  return attributes.type == cudaMemoryTypeHost || attributes.type == cudaMemoryTypeUnregistered;
}

bool node_involves_host(cudaGraphNode_t node) {
  cudaGraphNodeType type{};
  check_cuda(cudaGraphNodeGetType(node, &type), "cannot read the captured graph");
  if (type != cudaGraphNodeTypeMemcpy) return type == cudaGraphNodeTypeHost;
  cudaMemcpy3DParms copy{};
  check_cuda(cudaGraphMemcpyNodeGetParams(node, &copy), "cannot inspect a copy");
  return is_host_memory(copy.srcPtr) || is_host_memory(copy.dstPtr);
}

[[noreturn]] void report_escape(const std::string& evidence) {
  throw std::runtime_error(
      "work escapes the timed stream (" + evidence +
      "): pass the stream to every launch and copy, set it on library handles (as with "
      "cublasSetStream), and fork and join other streams with perfcheck::side_streams");
}

double seconds_until_idle() {
  const double start = steady_seconds();
  check_cuda(cudaDeviceSynchronize(), "the callable failed");
  return steady_seconds() - start;
}

// Waits for the device, and says whether there was anything to wait for.
bool device_was_busy() {
  const bool default_stream_busy = cudaStreamQuery(cudaStreamLegacy) == cudaErrorNotReady;
  const double waited = seconds_until_idle();
  return default_stream_busy || waited > seconds_until_idle() + leftover_seconds;
}

struct capture_trial {
  captured_work captured;
  std::uint64_t launches = 0;
  bool was_busy = false;
};

capture_trial try_capture(timed_stream& stream, const stream_work& work) {
  const std::uint64_t before = stream.launch_number();
  capture_trial trial{.captured = capture(stream.get(), work), .was_busy = device_was_busy()};
  trial.launches = stream.launch_number() - before;
  return trial;
}

}  // namespace

captured_work capture(cudaStream_t stream, const stream_work& work) {
  check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed),
             "cannot begin a capture");
  cudaError_t status = cudaSuccess;
  try {
    work(stream);
    status = cudaGetLastError();
  } catch (const std::exception&) {
    // It ran well a moment ago, so it has met a call that capture forbids.
    status = cudaErrorStreamCaptureUnsupported;
  }
  cudaGraph_t graph = nullptr;
  const cudaError_t ended = cudaStreamEndCapture(stream, &graph);
  forget_refusals();
  unique_graph owned{graph};
  if (status == cudaSuccess) status = ended;
  return {.status = status, .graph = status == cudaSuccess ? std::move(owned) : nullptr};
}

bool is_empty_graph(cudaGraph_t graph) { return nodes_of(graph).empty(); }

bool involves_host(cudaGraph_t graph) {
  const std::vector<cudaGraphNode_t> nodes = nodes_of(graph);
  return std::any_of(nodes.begin(), nodes.end(), node_involves_host);
}

unique_graph probe_by_capture(timed_stream& stream, const stream_work& work,
                              const std::function<void()>& prepare) {
  // A debugger or profiler may launch kernels of its own; this control includes them.
  const std::uint64_t usual_launches = try_capture(stream, launch_empty).launches;
  std::string evidence;
  for (int attempt = 0; attempt < probe_attempts; ++attempt) {
    prepare();
    capture_trial trial = try_capture(stream, work);
    if (trial.captured.status == cudaErrorStreamCaptureUnjoined) {
      report_escape("a side stream is never joined");
    }
    if (trial.captured.status == cudaErrorStreamCaptureImplicit) report_escape("it uses stream 0");
    if (!trial.captured.graph) return nullptr;

    if (trial.launches > usual_launches) {
      evidence = "a kernel ran on stream 0 or on another stream that is not joined";
    } else if (trial.was_busy) {
      evidence = "a copy ran on stream 0 or on another stream that is not joined";
    } else if (is_empty_graph(trial.captured.graph.get())) {
      evidence = "nothing was queued on it";
    } else {
      return std::move(trial.captured.graph);
    }
  }
  report_escape(evidence);
}

bool uses_stream_0(timed_stream& stream, const stream_work& work) {
  // While any blocking stream is being captured, CUDA refuses every use of stream 0.
  const unique_stream witness = make_stream(cudaStreamDefault);
  cudaError_t of_work = cudaSuccess;
  const captured_work of_witness =
      capture(witness.get(), [&](cudaStream_t) { of_work = capture(stream.get(), work).status; });
  return of_work != cudaSuccess || of_witness.status != cudaSuccess;
}

void probe_by_leftovers(timed_stream& stream, const stream_work& work,
                        const std::function<void()>& prepare) {
  // compute-sanitizer leaves work of its own behind every kernel.
  if (std::getenv("NV_SANITIZER_INJECTION_PORT_BASE") != nullptr) return;
  for (int attempt = 0; attempt < probe_attempts; ++attempt) {
    prepare();
    stream.time_unheld(work);
    if (!device_was_busy()) return;
  }
  if (stream.get() != cudaStreamLegacy)
    report_escape("the device was still busy after the stop event");
  throw std::runtime_error(
      "work escapes the timed stream (it runs on a non-blocking stream, which stream 0 does not "
      "wait for): join that stream, or use driver 555 or later, whose events span all streams");
}

void probe_own_stream(timed_stream& stream, const stream_work& work,
                      const std::function<void()>& prepare) {
  if (!stream.spans_context()) probe_by_leftovers(stream, work, prepare);
  double enqueue_seconds = 0;
  const auto launches_of = [&](const stream_work& tried) {
    prepare();
    const std::uint64_t before = stream.launch_number();
    enqueue_seconds = stream.time_unheld(tried).enqueue_ns * 1e-9;
    return stream.launch_number() - before;
  };
  const stream_work nothing = [](cudaStream_t) {};
  const std::uint64_t usual_launches = launches_of(nothing);
  if (launches_of(work) > usual_launches) return;

  const auto least_ns_of = [&](const stream_work& tried) {
    double least_ns = std::numeric_limits<double>::infinity();
    for (int attempt = 0, timeouts = 0; attempt < probe_attempts && timeouts < 2; ++attempt) {
      prepare();
      // A callable that outlasts this hold waits for the GPU, and so has queued something.
      const auto sample = stream.time_held(tried, idle_hold_seconds + 3 * enqueue_seconds);
      timeouts += sample ? 0 : 1;
      if (sample) least_ns = std::min(least_ns, sample->elapsed_ns);
    }
    return least_ns;
  };
  if (least_ns_of(work) < least_ns_of(nothing) + shortest_copy_ns) throw no_gpu_work{};
}

}  // namespace perfcheck
