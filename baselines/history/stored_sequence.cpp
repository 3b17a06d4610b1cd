#include "baselines/history/stored_sequence.hpp"

namespace perfcheck {
namespace {

// A commit alone does not say what a run with uncommitted changes measured, nor what was built from
// it after the pairs were measured.
bool measured_the_same_code(const database& results, const stored_run& pairs,
                            const stored_run& run) {
  const bool commit_tells =
      !pairs.header.dirty && !run.header.dirty && run.header.commit != unspecified_key;
  if (commit_tells && pairs.header.date >= run.header.date) return true;
  const run_details details = results.details(run);
  if (details.binaries.empty()) return commit_tells;
  // A script may have been edited since the pairs.
  const bool can_tell =
      binaries_hold_all_code(details) || commit_tells || pairs.header.date >= run.header.date;
  return can_tell && details.binaries == results.details(pairs).binaries;
}

}  // namespace

stored_sequence::stored_sequence(const database& results, run_list runs,
                                 const std::vector<stored_run>& all)
    : results_(results), runs_(std::move(runs)) {
  keys = results.series();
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
