#include <algorithm>
#include <cmath>

#include "baselines/model/series.hpp"
#include "baselines/record/summaries.hpp"
#include "harness/timing/core/running_case.hpp"
#include "harness/timing/core/session.hpp"
#include "harness/timing/gpu/case_isolation.hpp"
#include "harness/timing/gpu/cuda_handles.hpp"
#include "harness/timing/gpu/gpu_callable.hpp"
#include "harness/timing/gpu/refusals.hpp"

namespace perfcheck {
namespace {

// Libraries allocate in a first call, and some tune or capture a graph in a second.
constexpr int calls_before_footprint = 2;

// Long enough to hide the gap between two samples and the swings of the power controller.
constexpr double sustained_sample_ns = 50e6;
// Measured: the power controller has found its level by then.
constexpr double sustained_lead_in_seconds = 1.5;

// Calls the callable for the tracer, with none of the harness's buffers, kernels or waits in the
// range that counts. The result's time is the host's under the tracer, which nobody keeps.
case_result call_for_footprint(const detail::case_definition& definition, running_case& running) {
  static const unique_stream own = make_stream();  // a callable may keep the stream
  cudaStream_t stream = definition.own_stream.value_or(own.get());
  const double start = steady_seconds();
  for (int call = 0; call <= calls_before_footprint; ++call) {
    running.enter_phase("warm-up");
    if (definition.reset) definition.reset(stream);
    check_cuda(cudaDeviceSynchronize(), "the reset failed");
    if (call == calls_before_footprint) running.enter_phase(footprint_range);
    definition.callable(stream);
    running.leave_phase();
    check_cuda(cudaDeviceSynchronize(), "the callable failed");
  }
  const auto elapsed_ns = static_cast<float>((steady_seconds() - start) * 1e9);
  return {.method = methods::clock, .rounds = {make_round(0, {elapsed_ns})}};
}

std::shared_ptr<void> enter_gpu_case(bool for_footprint) {
  follow_driver_log();
  forget_missing_code();
  if (for_footprint) return nullptr;  // what fills the gaps would count as the case's memory
  fill_allocator_gaps();
  return std::make_shared<context_settings>();
}

void start_driver() { cuda_driver().call("cuInit", 0U); }

[[maybe_unused]] const bool gpu_half_is_registered =
    register_gpu_half({.runtime = std::to_string(CUDART_VERSION / 1000) + "." +
                                  std::to_string(CUDART_VERSION % 1000 / 10),
                       .enter_case = enter_gpu_case,
                       .start_driver = start_driver});

// What an empty kernel reads.
double timer_floor_ns(timed_stream& stream) {
  stream.time_unheld(launch_empty);
  std::vector<double> samples_ns;
  for (int i = 0; i < 5; ++i) {
    if (const auto sample = stream.time_held(launch_empty, 0.01))
      samples_ns.push_back(sample->elapsed_ns);
  }
  return median_of(samples_ns);
}

card_pacer make_pacer(timed_stream& stream, const case_plan& plan) {
  return {[&stream](double duration_ns) { return stream.idle(duration_ns); },
          device_attribute(cudaDevAttrClockRate) / 1e3, plan.reached_mhz};
}

// One case's round on the GPU.
class gpu_round {
 public:
  gpu_round(const detail::case_definition& definition, running_case& running)
      : definition_(definition),
        running_(running),
        callable_(definition, running),
        pacer_(make_pacer(callable_.stream(), running.plan())) {}

  case_result measure() {
    running_.enter_phase("warm-up");
    bool held = callable_.warm_up();
    // A sustained case is never held, so only its first round learns whether it could be.
    is_transfer_ =
        callable_.involves_host() || (!held && (running_.plan().verify || !definition_.sustained));
    if (is_timed()) {
      running_.enter_phase("settle");
      pacer_.settle();
    }
    if (definition_.sustained) {
      held = false;
      reach_steady_power();
    }

    running_.enter_phase("measure");
    const sampling_rule usual = definition_.sustained ? sustained_rule
                                : is_transfer_        ? transfer_rule
                                                      : sampling_rule{};
    sample_set taken = collect_samples(
        [this](bool is_held, std::optional<int> index) { return take(is_held, index); }, held,
        running_.rule_for(definition_, usual), steady_seconds);
    is_transfer_ = is_transfer_ || taken.held != held;
    check_cuda(cudaDeviceSynchronize(), "the callable failed");
    running_.leave_phase();
    if (is_timed()) {
      card_report report = pacer_.report();
      report.has_driver_log = follow_driver_log();
      running_.report_card(report);
    }
    return describe(std::move(taken));
  }

 private:
  bool is_timed() const { return running_.plan().timed; }

  void reach_steady_power() {
    running_.enter_phase("lead-in");
    const double end = steady_seconds() + sustained_lead_in_seconds;
    // A reset must run between calls, unless the case has chosen to batch them.
    for (double sample_ns = 0; !definition_.reset;) {
      sample_ns = callable_.take(false)->elapsed_ns;
      if (sample_ns > sustained_sample_ns / 2) break;
      callable_.repeat(static_cast<int>(std::min(sustained_sample_ns / sample_ns, 100.0)));
    }
    while (steady_seconds() < end) callable_.take(false);
  }

  std::optional<double> take(bool held, std::optional<int> index) {
    const std::optional<event_sample> sample = callable_.take(held, index);
    if (!sample) return std::nullopt;
    if (index == 0) samples_.clear();
    samples_.push_back(*sample);
    if (is_timed())
      pacer_.after_sample(sample->elapsed_ns, !is_transfer_ && !definition_.sustained);
    return sample->elapsed_ns / callable_.calls();
  }

  std::map<std::string, double> counters() const {
    const int enqueues = callable_.calls() / definition_.batch.value_or(1);
    std::vector<double> enqueue_ns;
    std::vector<double> polls;
    std::vector<double> clocks_mhz;
    for (const event_sample& sample : samples_) {
      enqueue_ns.push_back(sample.enqueue_ns / enqueues);
      polls.push_back(sample.polls);
      if (sample.cycles_span_ns > 0)
        clocks_mhz.push_back(1e3 * sample.cycles / sample.cycles_span_ns);
    }
    std::map<std::string, double> found;
    if (definition_.counts_host_activity)
      found = {{"enqueue_ns", median_of(enqueue_ns)}, {"polls", median_of(polls)}};
    if (!clocks_mhz.empty()) found[clock_metric.text()] = summarize(clocks_mhz).iqm_ns;
    return found;
  }

  timing_method method() const {
    if (definition_.sustained) return methods::sustained;
    return definition_.batch ? methods::graph : methods::events;
  }

  case_result describe(sample_set taken) {
    case_result result{.kind = is_transfer_ ? case_kind::transfer : case_kind::device,
                       .method = method(),
                       .cache = callable_.is_cold() ? cache_mode::cold : cache_mode::warm,
                       .held = taken.held,
                       .batch = callable_.calls(),
                       .rounds = {make_round(0, std::move(taken.samples_ns))}};
    result.rounds.front().counters = counters();
    if (running_.plan().verify && taken.held && !definition_.batch &&
        level_ns(result) < 2 * timer_floor_ns(callable_.stream())) {
      result.message = "near the timer's floor; .batched() shows smaller changes";
    }
    return result;
  }

  const detail::case_definition& definition_;
  running_case& running_;
  gpu_callable callable_;
  card_pacer pacer_;
  bool is_transfer_ = false;
  std::vector<event_sample> samples_;
};

}  // namespace

case_result sample_on_gpu(const detail::case_definition& definition, running_case& running) {
  check_cuda(cudaDeviceSynchronize(), "the case's set-up failed");
  if (running.plan().footprint) return call_for_footprint(definition, running);
  find_runtime_copies();
  forget_refusals();  // that set-up, or a case that skipped, has dealt with
  return gpu_round{definition, running}.measure();
}

detail::case_outcome detail::measure_on_gpu(const case_definition& definition) {
  return measure_current_case(definition, registered_for::gpu, [&](running_case& running) {
    return sample_on_gpu(definition, running);
  });
}

}  // namespace perfcheck
