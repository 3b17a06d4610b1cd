#include "baselines/formats/foreign_case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "baselines/record/summaries.hpp"

namespace perfcheck {
namespace {

bool fits_a_sample(double value) {
  return value >= std::numeric_limits<float>::min() && value <= std::numeric_limits<float>::max();
}

bool fail_unless_usable(case_result& result, double time_ns) {
  if (fits_a_sample(time_ns)) return false;
  set_failure(result, fmt::format("no usable time: the file gives {} ns", time_ns));
  return true;
}

void set_only_round(case_result& result, round_result round) {
  result.median_ns = round.summary.median_ns;
  result.rounds = {std::move(round)};
}

}  // namespace

void set_samples(case_result& result, const std::vector<double>& samples_ns) {
  for (const double sample : samples_ns) {
    if (fail_unless_usable(result, sample)) return;
  }
  set_only_round(result, make_round(0, {samples_ns.begin(), samples_ns.end()}));
}

void set_summary(case_result& result, int count, double centre_ns, double deviation_ns) {
  if (fail_unless_usable(result, centre_ns)) return;
  const bool noise_is_known = count > 1 && fits_a_sample(deviation_ns);
  set_only_round(result, {.summary = {.count = std::max(count, 1),
                                      .iqm_ns = centre_ns,
                                      .median_ns = centre_ns,
                                      .standard_error_ns =
                                          noise_is_known ? deviation_ns / std::sqrt(count) : 0}});
}

void set_failure(case_result& result, std::string message) {
  result.status = case_status::failed;
  result.message = std::move(message);
}

double amount_per_call(double per_second, double call_ns) {
  const double amount = std::round(per_second * call_ns * 1e-9);
  return fits_a_sample(amount) ? amount : 0;
}

std::string distinct_names::take(const std::string& name) {
  std::string distinct = name;
  while (!uses_.try_emplace(distinct, 1).second) {
    distinct = fmt::format("{}#{}", name, ++uses_[name]);
  }
  return distinct;
}

}  // namespace perfcheck
