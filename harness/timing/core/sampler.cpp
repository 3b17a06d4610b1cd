#include "harness/timing/core/sampler.hpp"

#include <chrono>

#include "baselines/model/case_result.hpp"
#include "baselines/record/summaries.hpp"

namespace perfcheck {
namespace {

constexpr int hold_attempts = 3;

// Fewer samples cannot vouch for their own precision. Long ones average out their own noise.
constexpr int samples_to_judge_precision = 10;
constexpr int long_samples_to_judge_precision = 5;
constexpr double seconds_of_long_samples = 0.01;
// Short samples often land on one timer step and look exact. They are cheap, so take more.
constexpr double seconds_to_judge_precision = 0.003;
// The budget yields to this many samples, which let the interquartile mean drop an outlier,
constexpr int samples_despite_budget = 4;
// unless the case is so long that it is steady anyway.
constexpr double seconds_despite_budget = 2;
constexpr double seconds_for_fine_precision = 0.025;
constexpr int most_samples = 1000;

std::optional<double> take_with_retries(const sample_taker& take, bool held,
                                        std::optional<int> index) {
  for (int attempt = 0; attempt < hold_attempts; ++attempt) {
    if (const auto sample_ns = take(held, index)) return sample_ns;
  }
  return std::nullopt;
}

bool has_enough_samples(const std::vector<float>& samples_ns, double elapsed_seconds,
                        const sampling_rule& rule) {
  const int count = static_cast<int>(samples_ns.size());
  if (rule.exact_count > 0) return count >= rule.exact_count;
  if (count == 0) return false;
  if (count >= most_samples) return true;
  if (elapsed_seconds >= rule.budget_seconds) {
    return count >= samples_despite_budget || elapsed_seconds >= seconds_despite_budget;
  }
  const int fewest = elapsed_seconds >= seconds_of_long_samples ? long_samples_to_judge_precision
                                                                : samples_to_judge_precision;
  if (count < fewest || elapsed_seconds < seconds_to_judge_precision) return false;
  const sample_summary summary = summarize({samples_ns.begin(), samples_ns.end()});
  const bool has_time = elapsed_seconds < seconds_for_fine_precision;
  return summary.standard_error_ns <=
         (has_time ? rule.fine_precision : rule.precision) * summary.iqm_ns;
}

}  // namespace

bool can_be_held(const sample_taker& take) {
  return take_with_retries(take, true, std::nullopt).has_value();
}

sample_set collect_samples(const sample_taker& take, bool held, const sampling_rule& rule,
                           const std::function<double()>& clock_seconds) {
  sample_set taken{.held = held};
  double start = clock_seconds();
  while (!has_enough_samples(taken.samples_ns, clock_seconds() - start, rule)) {
    const int index = static_cast<int>(taken.samples_ns.size());
    if (const auto sample_ns = take_with_retries(take, taken.held, index)) {
      taken.samples_ns.push_back(static_cast<float>(*sample_ns));
    } else {
      taken = {.held = false};
      start = clock_seconds();
    }
  }
  return taken;
}

double steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace perfcheck
