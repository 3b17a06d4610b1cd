#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "baselines/verdict/statistics/code_history.hpp"
#include "baselines/verdict/statistics/margins.hpp"
#include "baselines/verdict/statistics/paired_estimate.hpp"
#include "baselines/verdict/statistics/suite_history.hpp"

namespace perfcheck {

enum class baseline_mode {
  agreed_level,  // the candidate continues the baseline's branch
  last_level,    // it is held against where the baseline's history ends, agreed or not
};

// An acceptance, placed in a series' history.
struct allowance {
  double size = 0;             // a difference of scores
  std::size_t entry = 0;       // position in the policy's acceptances
  std::uint32_t from_run = 0;  // the first run of a commit that has it
  bool follows_run = false;    // it is newer than the candidate's run, and so about that
  bool is_on_baseline = true;  // and not on the candidate's branch alone
};

// What paired measurement found the code to have done between a commit and that of a run.
struct paired_observation {
  std::uint32_t run = 0;
  std::uint32_t baseline_commit = 0;
  paired_estimate found;
  bool is_on_runs_card = false;
  std::size_t rows = 1;         // that were measured together
  std::size_t measurement = 0;  // which one it was, for the caller
};

// All that bears on one metric of one case. Everything in it is oldest first.
struct series_question {
  const code_history& code;
  suite_history& suite;
  std::string_view case_name;
  case_metric metric = time_metric;
  std::span<const observation> runs;  // ending with the candidate
  std::size_t history_size = 0;       // the first runs, which can be a baseline; at least one
  baseline_mode mode = baseline_mode::agreed_level;
  series_rule rule;
  std::vector<allowance> allowances;
  std::span<const paired_observation> pairs;
  std::span<const std::uint32_t> commits;  // by `observation::run`
  // By `observation::series`. Equal numbers mean the same timing method and cache mode.
  std::span<const std::uint32_t> methods;
  std::span<const std::uint32_t> workloads;  // by `observation::setup`

  cause_list changed_dependencies(const observation& older, const observation& newer) const {
    return code.changed_dependencies(older.run, newer.run, case_name);
  }
  // Of the set-up that `run` is the first on, against that of an earlier run.
  std::optional<setup_effect> effect_on_others(const observation& run, std::uint32_t since) const {
    // What a driver does to times says nothing of a counter, which it is taken to leave alone.
    if (!metric.is_time_or_position()) return setup_effect{};
    return suite.effect_on_others({runs.data(), &run + 1}, since);
  }
  bool have_like_workloads(const observation& one, const observation& other) const {
    return workloads.empty() || workloads[one.setup] == workloads[other.setup];
  }
  bool are_timed_alike(const observation& one, const observation& other) const {
    return one.setup == other.setup ||
           (have_like_workloads(one, other) &&
            (!rule.is_time || methods.empty() || methods[one.series] == methods[other.series]));
  }
};

// The runs that have been red, or could not show a fix, without a break.
struct open_regression {
  const observation* last_good = nullptr;
  const observation* first_bad = nullptr;
  bool is_creep = false;  // no single run made the step
  double size = 0;
  const observation* last_red = nullptr;
  bool is_upgrades_doing = false;  // so pairs cannot see it
};

// One run, judged.
struct series_finding {
  evidence found;
  assessment assessed;
  const observation* baseline = nullptr;  // a run at the agreed level; only for the candidate
  std::optional<open_regression> open;
  bool was_open = false;          // before this run
  bool has_changed_card = false;  // since the run before
  double slowdown = 0;            // all that an acceptance would have to cover
  std::optional<std::size_t> accepted_by;
  double too_small_acceptance = 0;

  const paired_observation* pairs = nullptr;  // they gave the evidence if `is_paired`
  // Its workload is not the baseline's and no pairs join the two, or its unit seems not to be.
  bool is_unlinked = false;
  double left_behind = 0;  // the slowdown that the former workload then had
  bool is_implausible_gain = false;
  bool has_unlike_commas = false;            // so a side may have been misread a thousandfold
  std::optional<reason_code> only_evidence;  // why a traced row decides nothing
  bool is_upgrades_doing = false;            // pairs cleared the code, but a dependency has changed
  double stored_difference = 0;              // what the run read by itself

  double net_level = 0;  // without offsets, and against the first run
  bool starts_level = false;

  bool is_paired() const { return found.pairs > 0; }
};

}  // namespace perfcheck
