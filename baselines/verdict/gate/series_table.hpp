#pragma once

#include <array>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "baselines/model/policy.hpp"
#include "baselines/verdict/gate/paired_rows.hpp"
#include "baselines/verdict/gate/renames.hpp"
#include "baselines/verdict/gate/run_sequence.hpp"
#include "baselines/verdict/gate/stored_series.hpp"
#include "baselines/verdict/levels/series_question.hpp"

namespace perfcheck {

// Gathers the times and gated counters of a sequence of runs, and puts the question of each series.
class series_table {
 public:
  using routed_level = std::pair<stored_series*, series_level>;
  using run_ids = std::pair<std::string, std::string>;  // baseline and candidate

  // Only the cases whose current name matches `pattern`.
  series_table(const run_sequence& sequence, const gate_policy& policy, std::string pattern = "*");

  // Reads the runs, and shows `visit` what each has.
  void read(const std::function<void(std::uint32_t, const routed_level&)>& visit = {});

  series_by_name& series() { return series_; }
  const rename_table& renames() const { return renames_; }
  const run_ids& runs_of(const paired_observation& pairs) const {
    return measurements_[pairs.measurement];
  }
  // Of all that was measured with these pairs. It loads them again.
  const std::vector<paired_row>& rows_of(const paired_observation& pairs);

  // The series with a good result from this run on are the suite, which shares its false alarms
  // with those of the other GPU models. Call it once, before any question.
  void set_suite(std::uint32_t first_run, std::size_t gpu_models);
  // Its last run is the candidate, and all others are history. `arrivals` are by acceptance.
  series_question question_for(stored_series& series,
                               const std::vector<acceptance_arrival>& arrivals);

 private:
  std::uint32_t id_of(const std::string& text);
  void add_level(stored_series& series, const series_level& level, const observation& place);
  void add_footprint(stored_series& time, series_level level, const observation& place);
  void fill_in_positions(series_level time, std::uint32_t run);
  void read_pairs(std::uint32_t run);
  bool is_about(const acceptance& accepted, const stored_series& series,
                std::uint32_t arrival) const;
  std::uint16_t setup_of(std::uint32_t driver, std::uint32_t method, std::uint32_t workload = 0);
  void follow_workloads(stored_series& series);

  const run_sequence& sequence_;
  const gate_policy& policy_;
  rename_table renames_;
  series_by_name series_;
  series_routes routes_;
  code_history code_;
  std::map<std::string, std::uint32_t> ids_;
  std::vector<std::uint32_t> commits_;  // by run
  std::vector<run_ids> measurements_;
  std::map<std::size_t, std::pair<paired_runs, std::vector<paired_row>>> loaded_measurements_;
  std::vector<std::uint32_t> methods_;    // by stored series
  std::vector<std::uint32_t> workloads_;  // likewise; 0 if unknown
  std::map<std::array<std::uint32_t, 3>, std::uint16_t> setup_numbers_;
  std::vector<std::array<std::uint32_t, 3>> setups_;  // driver, method and workload
  std::vector<std::uint32_t> setup_workloads_;

  suite_history suite_;
  std::size_t suite_size_ = 0;
  suite_noise suite_noise_;
};

}  // namespace perfcheck
