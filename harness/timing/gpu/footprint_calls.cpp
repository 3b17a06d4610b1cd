#include "harness/timing/gpu/footprint_calls.hpp"

#include "baselines/record/summaries.hpp"
#include "harness/timing/gpu/cuda_handles.hpp"

namespace perfcheck {
namespace {

// Libraries allocate in a first call, and some tune or capture a graph in a second.
constexpr int calls_before_footprint = 2;

}  // namespace

case_result call_for_footprint(const detail::case_definition& definition, running_case& running) {
  static const unique_stream own = make_stream();  // a workload may keep the stream
  cudaStream_t stream = definition.own_stream.value_or(own.get());
  const double start = steady_seconds();
  for (int call = 0; call <= calls_before_footprint; ++call) {
    running.enter_phase("warm-up");
    if (definition.reset) definition.reset(stream);
    check_cuda(cudaDeviceSynchronize(), "the reset failed");
    if (call == calls_before_footprint) running.enter_phase(footprint_range);
    definition.workload(stream);
    running.leave_phase();
    check_cuda(cudaDeviceSynchronize(), "the workload failed");
  }
  const auto elapsed_ns = static_cast<float>((steady_seconds() - start) * 1e9);
  return {.method = methods::clock, .rounds = {make_round(0, {elapsed_ns})}};
}

}  // namespace perfcheck
