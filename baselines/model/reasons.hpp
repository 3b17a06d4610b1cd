#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "baselines/model/run.hpp"
#include "baselines/model/series.hpp"

// Why a verdict or an outcome is what it is, and what to do next. reports/ has the words.
namespace perfcheck {

// docs/reference/formulas.md says what each means.
enum class reason_code {
  within_margin,
  kind_changed,
  faster,
  slower,
  open_regression,
  creep,
  accepted,
  other_card,
  other_driver,
  other_method,
  driver_slowdown,
  lucky_baseline,
  one_round,
  short_history,
  noisy,
  disturbed,
  new_case,
  case_failed,
  absent,
  counter_absent,
  newly_skipped,
  skipped,
  removed,
  not_measured,
  paired_same,
  paired_faster,
  paired_slower,
  paired_looks_slower,
  paired_too_noisy,
  method_changed,
  baseline_failed,
  failed_on_both_sides,
  kernel_gone,
  command_failed,
  no_footprint,
  kernel_replaced,
  small_kernel,
  less_backlog,
  other_workload,
  other_count,
  implausible_gain,
  few_digits,
  same_inputs,
  unlike_commas,
  same_code,
};
constexpr auto names_of(reason_code) {
  return std::array{"within_margin",    "kind_changed",   "faster",          "slower",
                    "open_regression",  "creep",          "accepted",        "other_card",
                    "other_driver",     "other_method",   "driver_slowdown", "lucky_baseline",
                    "one_round",        "short_history",  "noisy",           "disturbed",
                    "new_case",         "case_failed",    "absent",          "counter_absent",
                    "newly_skipped",    "skipped",        "removed",         "not_measured",
                    "paired_same",      "paired_faster",  "paired_slower",   "paired_looks_slower",
                    "paired_too_noisy", "method_changed", "baseline_failed", "failed_on_both_sides",
                    "kernel_gone",      "command_failed", "no_footprint",    "kernel_replaced",
                    "small_kernel",     "less_backlog",   "other_workload",  "other_count",
                    "implausible_gain", "few_digits",     "same_inputs",     "unlike_commas",
                    "same_code"};
}

// What decided the width of a margin.
enum class margin_basis { threshold, noise, one_round, short_history, unfamiliar_card };

// Why the candidate has no result for a case.
enum class absence { gone, left_out, lost_shard, cut_short };

// What most keeps a case from being measured more finely.
enum class noise_source {
  few_rounds,
  busy_host,
  waits_for_host,
  copies,
  sm_clock,
  short_case,
  samples,
  between_processes,
  between_runs,
};
constexpr auto names_of(noise_source) {
  return std::array{"few_rounds", "busy_host", "waits_for_host",    "copies",      "sm_clock",
                    "short_case", "samples",   "between_processes", "between_runs"};
}

// The effective SM clock of each side's samples.
struct clock_change {
  double baseline_mhz = 0;
  double candidate_mhz = 0;
};

// For how long the GPU had no work in each side's `elapsed`.
struct idle_times {
  double baseline_ns = 0;
  double candidate_ns = 0;
};

struct verdict_reason {
  reason_code code = reason_code::within_margin;
  margin_basis basis = margin_basis::threshold;
  absence why_absent = absence::gone;
  std::string quoted;  // a case's message, a disturbance, or a reason from perfcheck.toml
  std::string baseline_driver;
  bool is_timed_alike = true;      // by the same method and cache mode as the baseline
  bool has_older_library = false;  // in pairs: one side has an earlier version of the method
  bool has_like_workload = true;
  bool is_upgrades_doing = false;  // with today's dependencies, the old commit is as slow
  std::string likely_new_name;
  bool has_successors_kernels = false;
  std::string unlike_values;             // what tells apart the problems that a printed case pools
  std::optional<case_kind> former_kind;  // only if it differs
  std::optional<clock_change> clock;     // only if it can account for most of the change
  std::optional<noise_source> noise;     // of a case that noise keeps inconclusive
  std::optional<idle_times> idle;
  int pairs = 0;  // also of pairs that were too noisy to replace the stored verdict
  // These are fractions.
  double must_see = 0;      // the slowdown that `unchanged` rules out
  double unattributed = 0;  // of a red case: what came with a card, driver or method besides
  double refuted = 0;       // what the stored run read, where pairs cleared the code
  double rounding = 0;      // what the last printed digits of the two sides leave open
  double too_small_acceptance = 0;
  double successors_slowdown = 0;  // of the case with the likely new name
};

enum class step_kind {
  none,
  run,              // the suite, a shard or one case
  run_more_rounds,  // where the baseline cannot be built
  confirm,
  measure_pairs,
  measure_more_pairs,
  profile,
  bisect,
  accept,
  show_history,
  list_runs,
  examine_node,
  deepen_clone,
  show_branches,
};

struct next_step {
  step_kind kind = step_kind::none;
  std::string case_name;  // empty for all
  std::string good;       // a commit; empty where executables stand for it
  std::string bad;
  bool on_host = false;
  shard_id shard;
  case_metric metric = time_metric;
};

// Finer than the codes of the JSON, which reports/ derives. The comments name the fields in use.
enum class obstacle_kind {
  nothing_stored,
  commit_not_measured,  // subject
  model_not_measured,   // subject, and the models that were as names
  older_commit_judged,  // subject: the commit that was not measured
  first_run,
  baseline_not_measured,
  unknown_baseline,
  baseline_unbuildable,  // subject: the build's message
  not_own_code,          // subject: the file and the fix
  unwatched,
  same_commit,
  unmeasured_changes,  // subject: a file
  other_gpu_only,      // subject, names
  no_merge_base,
  hidden_ref,
  hidden_merge_base,
  hidden_runs,
  ambiguous_order,
  stale,  // count and total: the age and its limit, in microseconds
  unfinished,
  disturbed,       // subject
  lost_shard,      // names: the first few; count, total
  repeated_shard,  // the same, and the repeated run as subject
  unlike_shards,
  expected_gpu,           // subject
  open_on_absent_gpu,     // subject: the model; names: the first few cases; count
  open_under_edits,       // names, count: likewise
  unmatched_gate,         // subject: the counter; names: its pattern
  unexplained_slowdown,   // count
  hidden_problem,         // count
  too_many_inconclusive,  // count, total
  left_out,               // count
  nothing_compared,
};

// Why an outcome is unknown.
struct obstacle {
  obstacle_kind kind = obstacle_kind::nothing_compared;
  next_step step;
  std::string subject;
  std::vector<std::string> names;
  std::int64_t count = 0;
  std::int64_t total = 0;
};

// What the requested baseline stood for.
enum class baseline_goal { agreed_level, merge_base, named_commit, newest_stored, executables };

// How a baseline run was chosen, and how far it is from what was asked.
struct baseline_choice {
  baseline_goal goal = baseline_goal::named_commit;
  bool is_candidates_commit = false;
  std::string unmeasured_commit;  // what was asked for, if an earlier commit stands in
  std::optional<std::size_t> commits_back;
  bool in_pairs = false;
};

}  // namespace perfcheck
