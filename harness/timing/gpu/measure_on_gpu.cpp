#include <algorithm>

#include "baselines/record/summaries.hpp"
#include "harness/timing/core/running_case.hpp"
#include "harness/timing/core/session.hpp"
#include "harness/timing/gpu/escape_probe.hpp"

namespace perfcheck {
namespace {

// Three holds in a row that time out end within a second.
constexpr double shortest_hold_seconds = 0.01;
constexpr double longest_hold_seconds = 0.25;

[[maybe_unused]] const bool runtime_is_described = describe_environment("cuda_runtime", [] {
  return std::to_string(CUDART_VERSION / 1000) + "." + std::to_string(CUDART_VERSION % 1000 / 10);
});

// What an empty kernel reads.
double timer_floor_ns(timed_stream& stream) {
  static const double floor_ns = [&] {
    stream.time_unheld(launch_empty);
    std::vector<double> samples_ns;
    for (int i = 0; i < 5; ++i) {
      const auto sample = stream.time_held(launch_empty, shortest_hold_seconds);
      if (sample) samples_ns.push_back(sample->elapsed_ns);
    }
    return summarize(samples_ns).median_ns;
  }();
  return floor_ns;
}

// One case's round on the GPU.
class gpu_round {
 public:
  gpu_round(const detail::case_definition& definition, running_case& running)
      : definition_(definition), running_(running), work_(definition.workload) {}

  case_result measure() {
    running_.enter_phase("warm-up");
    bool held = warm_up();
    if (running_.plan().verify) held = look_for_escapes(held);
    if (definition_.batch) switch_to_graph(*definition_.batch, held);

    running_.enter_phase("measure");
    const sampling_rule rule = running_.rule_for(definition_, involves_host_ || !held);
    sample_set taken = collect_samples(taker(), held, rule, steady_seconds);
    check_cuda(cudaDeviceSynchronize(), "the workload failed");
    running_.leave_phase();
    return describe(std::move(taken));
  }

 private:
  bool is_cold() const { return !definition_.warm_cache && !definition_.batch; }

  void reset() const {
    if (!definition_.reset) return;
    definition_.reset(stream_.get());
    check_cuda(cudaGetLastError(), "the reset failed");
    check_cuda(cudaDeviceSynchronize(), "the reset failed");
  }

  std::optional<event_sample> take(bool held, std::optional<int> index) {
    reset();
    if (is_cold()) stream_.evict_cache();
    std::optional<nvtx_range> range;
    if (index) range.emplace("sample", *index);
    return held ? stream_.time_held(work_, hold_seconds_) : stream_.time_unheld(work_);
  }

  sample_taker taker() {
    return [this](bool held, std::optional<int> index) -> std::optional<double> {
      const std::optional<event_sample> sample = take(held, index);
      if (!sample) return std::nullopt;
      if (index) {
        enqueue_ns_.push_back(sample->enqueue_ns);
        polls_.push_back(sample->polls);
      }
      return sample->elapsed_ns / calls_;
    };
  }

  // Returns whether the samples can be held. The first calls are not: they load kernels and let
  // libraries allocate, which synchronises.
  bool warm_up() {
    take(false, std::nullopt);
    if (!running_.plan().hold) return false;
    if (running_.plan().verify) {  // later rounds know that the hold will not time out
      const double enqueue_seconds = take(false, std::nullopt)->enqueue_ns * 1e-9;
      hold_seconds_ = std::min(shortest_hold_seconds + 3 * enqueue_seconds, longest_hold_seconds);
    }
    return can_be_held(taker());
  }

  // Returns whether the samples can still be held.
  bool look_for_escapes(bool held) {
    const auto prepare = [this] {
      reset();
      check_cuda(cudaDeviceSynchronize(), "the workload failed");
    };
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
    involves_host_ = involves_host(graph.get());
    running_.report_progress(stream_0_phase);
    prepare();
    held = !uses_stream_0(stream_, work_);
    running_.report_progress("warm-up");
    return held;
  }

  void switch_to_graph(int calls, bool held) {
    if (calls < 1) throw std::invalid_argument("batched() needs at least one call");
    const captured_work batch = capture(stream_.get(), [&](cudaStream_t stream) {
      for (int call = 0; call < calls; ++call) definition_.workload(stream);
    });
    check_cuda(batch.status, "batched() needs a workload that a CUDA graph can capture");
    cudaGraphExec_t graph = nullptr;
    check_cuda(cudaGraphInstantiateWithFlags(&graph, batch.graph.get(), 0),
               "cannot build the graph");
    graph_.reset(graph);
    work_ = [graph](cudaStream_t stream) {
      check_cuda(cudaGraphLaunch(graph, stream), "cannot launch the graph");
    };
    calls_ = calls;
    take(false, std::nullopt);  // the first launch uploads it
    take(held, std::nullopt);
  }

  case_result describe(sample_set taken) {
    const bool waits_for_host = involves_host_ || !taken.held;
    case_result result{.kind = waits_for_host ? case_kind::transfer : case_kind::device,
                       .method = graph_ ? methods::graph : methods::events,
                       .cache = is_cold() ? cache_mode::cold : cache_mode::warm,
                       .held = taken.held,
                       .batch = calls_,
                       .rounds = {make_round(0, std::move(taken.samples_ns))}};
    if (definition_.counts_host_activity) {
      result.rounds.front().counters = {{"enqueue_ns", summarize(enqueue_ns_).median_ns},
                                        {"polls", summarize(polls_).median_ns}};
    }
    if (running_.plan().verify && taken.held && !graph_ &&
        level_ns(result) < 2 * timer_floor_ns(stream_)) {
      result.message = "near the timer's floor; .batched() shows smaller changes";
    }
    return result;
  }

  const detail::case_definition& definition_;
  running_case& running_;
  timed_stream& stream_ = timed_stream::instance();
  stream_work work_;
  unique_graph_exec graph_;
  int calls_ = 1;
  double hold_seconds_ = longest_hold_seconds;
  bool involves_host_ = running_.plan().transfer;
  std::vector<double> enqueue_ns_;
  std::vector<double> polls_;
};

}  // namespace

detail::case_outcome detail::measure_on_gpu(const case_definition& definition) {
  return measure_current_case(definition, registered_for::gpu, [&](running_case& running) {
    check_cuda(cudaDeviceSynchronize(), "the case's set-up failed");
    (void)cudaGetLastError();  // a refusal that set-up, or a case that skipped, has dealt with
    return gpu_round{definition, running}.measure();
  });
}

}  // namespace perfcheck
