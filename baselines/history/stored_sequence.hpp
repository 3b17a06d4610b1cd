#pragma once

#include <map>
#include <unordered_map>

#include "baselines/history/branch_runs.hpp"
#include "baselines/verdict/gate/run_sequence.hpp"

namespace perfcheck {

// Runs of one GPU model from the database, with the paired measurements among `all` that can be
// believed. A case whose rate went from GB/s to MB/s has all its runs in the newer unit.
class stored_sequence final : public run_sequence {
 public:
  stored_sequence(const database& results, run_list runs, const std::vector<stored_run>& all);

  std::vector<series_level> levels(std::uint32_t run) const override;
  run_details details(std::uint32_t run) const override { return results_.details(*runs_[run]); }
  run_record summary(std::uint32_t run) const override { return summary_of(runs_[run]); }
  std::shared_ptr<const case_footprint> footprint(std::uint32_t number) const override;
  std::vector<paired_runs> pairs(std::uint32_t run) const override;

 private:
  struct stored_pair {
    const stored_run* baseline = nullptr;
    const stored_run* candidate = nullptr;
  };

  void unify_rates();
  run_record summary_of(const stored_run* run) const;

  const database& results_;
  run_list runs_;
  std::multimap<std::string, stored_pair> pairs_;      // by the candidate's commit
  std::map<std::string, timing_method> rate_methods_;  // the newest of each case that has one
  std::map<std::uint32_t, double> rate_factors_;       // by key, where that is not the stored one
  mutable std::unordered_map<std::uint32_t, std::shared_ptr<const case_footprint>> footprints_;
};

}  // namespace perfcheck
