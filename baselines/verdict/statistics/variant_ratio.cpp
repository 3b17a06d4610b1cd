#include "baselines/verdict/statistics/variant_ratio.hpp"

#include <algorithm>
#include <cmath>

#include "baselines/record/summaries.hpp"
#include "baselines/verdict/constants.hpp"
#include "baselines/verdict/statistics/paired_estimate.hpp"

namespace perfcheck {
namespace {

// With the fewer rounds' degrees of freedom, which errs on the wide side.
estimate unpaired_difference(const case_result& baseline, const case_result& candidate) {
  const auto error_of = [](const case_result& side) {
    return relative_deviation(values_by_round(side, time_metric)) / std::sqrt(side.rounds.size());
  };
  return {std::log(level_ns(candidate) / level_ns(baseline)),
          std::hypot(error_of(baseline), error_of(candidate)),
          static_cast<double>(std::min(baseline.rounds.size(), candidate.rounds.size())) - 1};
}

}  // namespace

void weigh_variants(versus_row& row, bool share_a_run) {
  const auto has_level = [](const case_result& side) {
    return side.status == case_status::ok && level_ns(side) > 0;
  };
  if (!has_level(row.baseline) || !has_level(row.candidate) ||
      row.baseline.method.rate_unit() != row.candidate.method.rate_unit())
    return;
  const paired_estimate paired =
      share_a_run ? weigh_pairs(row.baseline, row.candidate, time_metric, {}) : paired_estimate{};
  row.pairs = paired.pairs;
  const estimate found =
      paired.pairs > 0 ? paired.change : unpaired_difference(row.baseline, row.candidate);
  row.change = std::expm1(found.difference);
  if (paired.pairs == 1 || found.degrees_of_freedom < 1) return;
  const double half = found.half_width(constants::interval_tail);
  row.interval = {std::expm1(found.difference - half), std::expm1(found.difference + half)};
}

}  // namespace perfcheck
