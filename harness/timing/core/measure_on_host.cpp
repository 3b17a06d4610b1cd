#include <chrono>

#include "baselines/record/summaries.hpp"
#include "harness/timing/core/running_case.hpp"

namespace perfcheck {
namespace {

// Reading the clock costs some 30 ns, which a region this long hides.
constexpr double shortest_host_region_ns = 20'000;

double time_calls_ns(const detail::case_definition& definition, const running_case& running,
                     int calls, std::optional<int> index) {
  if (definition.reset) definition.reset(nullptr);
  const auto range = running.range_of_sample(index);
  const auto start = std::chrono::steady_clock::now();
  for (int call = 0; call < calls; ++call) definition.callable(nullptr);
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

case_result sample_on_host(const detail::case_definition& definition, running_case& running) {
  running.enter_phase("warm-up");
  time_calls_ns(definition, running, 1, std::nullopt);
  int calls = 1;
  while (!definition.reset &&
         time_calls_ns(definition, running, calls, std::nullopt) < shortest_host_region_ns) {
    calls *= 2;
  }

  running.enter_phase("measure");
  const auto take = [&](bool, std::optional<int> index) {
    return time_calls_ns(definition, running, calls, index) / calls;
  };
  sample_set taken = collect_samples(take, false, running.rule_for(definition), steady_seconds);
  return {.kind = case_kind::host,
          .method = methods::clock,
          .batch = calls,
          .rounds = {make_round(0, std::move(taken.samples_ns))}};
}

detail::case_outcome detail::measure_on_host(const case_definition& definition) {
  return measure_current_case(definition, registered_for::host, [&](running_case& running) {
    return sample_on_host(definition, running);
  });
}

}  // namespace perfcheck
