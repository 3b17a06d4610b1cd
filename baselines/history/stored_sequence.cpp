#include "baselines/history/stored_sequence.hpp"

#include "baselines/formats/printed_unit.hpp"
#include "baselines/record/inputs.hpp"

namespace perfcheck {
namespace {

// Pairs count only if each side is known to have run its own code, and the candidate's is the
// run's. A commit alone does not say what a run with uncommitted changes measured, nor what was
// built from it after the pairs were measured.
bool measured_the_same_code(const database& results, const stored_run& pairs,
                            const stored_run& run) {
  const run_details paired = results.details(pairs);
  const run_details own = results.details(run);
  // Where neither records a workload, both are from before inputs were.
  if (paired.inputs.empty() && !(paired.workloads.empty() && own.workloads.empty())) return false;
  const bool commit_tells =
      !pairs.header.dirty && !run.header.dirty && run.header.commit != unspecified_key;
  const bool came_later = pairs.header.date >= run.header.date;
  if (commit_tells && came_later) return true;
  if (!own.inputs.empty()) return has_same_checkout(paired, own);
  if (own.binaries.empty()) return commit_tells;
  return own.binaries == paired.binaries &&
         (commit_tells || came_later || ran_same_code(own, paired));
}

}  // namespace

stored_sequence::stored_sequence(const database& results, run_list runs,
                                 const std::vector<stored_run>& all)
    : results_(results), runs_(std::move(runs)) {
  keys = results.series();
  unify_rates();
  for (const stored_run* run : runs_) headers.push_back(run->header);
  std::map<std::string, stored_pair> sides;
  for (const stored_run& run : all) {
    const run_header& header = run.header;
    if (header.purpose != run_purpose::paired || !header.pairing ||
        header.gpu != headers.front().gpu || !header.finished || !header.disturbance.empty() ||
        !run.exclusion.empty()) {
      continue;
    }
    stored_pair& pair = sides[header.pairing->id];
    (header.pairing->is_baseline ? pair.baseline : pair.candidate) = &run;
    if (pair.baseline != nullptr && pair.candidate != nullptr && !pair.baseline->header.dirty) {
      pairs_.emplace(pair.candidate->header.commit, pair);
    }
  }
}

void stored_sequence::unify_rates() {
  for (const series_key& key : keys) {
    if (key.method.is_rate()) rate_methods_[key.name] = key.method;
  }
  for (std::uint32_t number = 0; number < keys.size(); ++number) {
    series_key& key = keys[number];
    const auto newest = rate_methods_.find(key.name);
    if (newest == rate_methods_.end() || newest->second == key.method) continue;
    const std::optional<double> factor = factor_between_rates(key.method, newest->second);
    if (!factor) continue;
    key.method = newest->second;
    if (key.metric.is_time_or_position()) rate_factors_[number] = *factor;
  }
}

std::vector<series_level> stored_sequence::levels(std::uint32_t run) const {
  std::vector<series_level> found = results_.levels(*runs_[run]);
  if (rate_factors_.empty()) return found;
  for (series_level& each : found) {
    const auto factor = rate_factors_.find(each.series);
    if (factor == rate_factors_.end()) continue;
    for (double* time_ns : {&each.level, &each.median, &each.round_deviation})
      *time_ns *= factor->second;
  }
  return found;
}

run_record stored_sequence::summary_of(const stored_run* run) const {
  run_record record = results_.load(*run, run_detail::summaries);
  for (case_result& each : record.cases) {
    if (rate_methods_.contains(each.name)) express_as_rate(each, rate_methods_.at(each.name));
  }
  return record;
}

std::shared_ptr<const case_footprint> stored_sequence::footprint(std::uint32_t number) const {
  const auto [known, is_new] = footprints_.try_emplace(number);
  if (is_new) known->second = results_.footprint(number);
  return known->second;
}

std::vector<paired_runs> stored_sequence::pairs(std::uint32_t run) const {
  std::vector<paired_runs> found;
  for (auto [each, end] = pairs_.equal_range(headers[run].commit); each != end; ++each) {
    const auto& [baseline, candidate] = each->second;
    // Results that were imported without a driver are confirmed on whichever is here.
    const bool has_driver =
        candidate->header.driver == headers[run].driver || headers[run].driver == unspecified_key;
    if (!has_driver || !measured_the_same_code(results_, *candidate, *runs_[run])) continue;
    found.push_back({summary_of(baseline), summary_of(candidate)});
  }
  return found;
}

}  // namespace perfcheck
