#pragma once

#include <functional>
#include <optional>
#include <vector>

namespace perfcheck {

struct sampling_rule {
  int exact_count = 0;       // if set, nothing else applies
  double precision = 0.002;  // the standard error to reach, as a fraction of the time
  double budget_seconds = 0.1;
  // A steady case can be known far better than `precision`, and gets a little time for that.
  double fine_precision = 0.0002;
};

// Transfers differ by 1% and more from round to round, so a longer round would be wasted.
constexpr sampling_rule transfer_rule{
    .precision = 0.01, .budget_seconds = 0.02, .fine_precision = 0.01};
// Under sustained load the power controller swings, so a round must span several of its periods.
constexpr sampling_rule sustained_rule{.precision = 0, .budget_seconds = 1, .fine_precision = 0};

// Takes one sample, or none if it was held and the hold timed out. Warm-up samples have no index.
using sample_taker = std::function<std::optional<double>(bool held, std::optional<int> index)>;

// Whether the callable can be queued behind a held stream. One that waits for the GPU never can; a
// host that was merely descheduled succeeds at the next try.
bool can_be_held(const sample_taker& take);

struct sample_set {
  std::vector<float> samples_ns;
  bool held = false;
};

// Held and unheld samples differ by the launch delay, so if holding stops working it starts over.
sample_set collect_samples(const sample_taker& take, bool held, const sampling_rule& rule,
                           const std::function<double()>& clock_seconds);

double steady_seconds();

}  // namespace perfcheck
