#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "baselines/model/reasons.hpp"
#include "baselines/model/run.hpp"
#include "baselines/model/series.hpp"

namespace perfcheck {

// Worst first.
enum class verdict_kind {
  failed,
  regressed,
  missing,
  inconclusive,
  accepted,
  improved,
  added,
  skipped,
  unchanged,
};
constexpr auto names_of(verdict_kind) {
  return std::array{"failed",   "regressed", "missing", "inconclusive", "accepted",
                    "improved", "new",       "skipped", "unchanged"};
}

constexpr bool is_red(verdict_kind verdict) { return verdict <= verdict_kind::missing; }

// The worst is the greatest.
enum class outcome_kind { pass, unknown, fail };
constexpr auto names_of(outcome_kind) { return std::array{"pass", "unknown", "fail"}; }
constexpr int exit_code_of(outcome_kind outcome) {
  return std::array{0, 3, 1}[static_cast<std::size_t>(outcome)];
}

struct change_interval {
  double low = 0;
  double high = 0;
};

// A change came in after `last_good` and no later than `first_bad`.
struct commit_range {
  std::string last_good;
  std::string first_bad;
  timestamp_us first_bad_date = 0;
};

// One metric of one case on one GPU model. Values are nanoseconds for time.
struct case_verdict {
  std::string name;
  case_metric metric = time_metric;
  verdict_kind verdict = verdict_kind::inconclusive;
  std::string gpu;
  std::string driver;
  std::string card;
  case_kind kind = case_kind::device;
  timing_method method;

  std::string baseline_commit;  // empty without a baseline, like the run's id
  std::string baseline_run;
  std::string candidate_run;
  std::optional<std::pair<std::string, std::string>> paired_runs;  // if pairs replaced those two
  std::optional<double> baseline_value;
  std::optional<double> candidate_value;
  std::optional<double> change;             // a fraction, positive for worse
  std::optional<change_interval> interval;  // 95%
  std::optional<double> margin;             // the smallest change that would have been red

  verdict_reason reason;
  next_step step;                        // what would settle or explain it
  std::optional<double> size_to_accept;  // a fraction that would clear a slowdown
  std::optional<commit_range> began;
  bool looks_slower = false;  // inconclusive, but worth measuring in pairs
  bool blocks_pass = false;   // inconclusive, and a slowdown or failure may be behind it
  bool paired = false;        // judged by paired measurement
  bool needs_pairs = false;   // `compare --confirm` would measure it
  std::vector<double> trend;  // recent levels, oldest first, ending with the candidate

  std::shared_ptr<const case_footprint> baseline_footprint;  // null if unknown
  std::shared_ptr<const case_footprint> candidate_footprint;
  std::shared_ptr<const case_footprint> first_slow_footprint;  // where a regression `began`
  // The likeliest first; none unless both footprints are known or a dependency differs.
  std::optional<cause_list> causes;
  bool uses_more = false;  // memory, launches, copies or synchronisations, on a time's row

  bool is_elapsed() const { return perfcheck::is_elapsed(metric, method); }
  bool is_duration() const { return perfcheck::is_duration(metric, method); }
  bool is_single_kernel() const { return perfcheck::is_single_kernel(name, method); }

  // By how much one sample got slower; 0 without both values.
  double lost() const {
    return baseline_value && candidate_value ? *candidate_value - *baseline_value : 0;
  }

  // A host too noisy to show 5% is no reason to doubt the rest, nor is a small kernel one to trust
  // it.
  bool is_only_evidence() const {
    return reason.code == reason_code::small_kernel || reason.code == reason_code::less_backlog ||
           (is_elapsed() && verdict == verdict_kind::inconclusive && !blocks_pass);
  }

  // Whether it has a slowdown to explain.
  bool is_suspect() const {
    return verdict == verdict_kind::regressed || verdict == verdict_kind::accepted ||
           looks_slower || reason.is_upgrades_doing;
  }

  // Worth a look, whatever its time.
  bool behaves_otherwise() const {
    return reason.former_kind || uses_more || !reason.unlike_values.empty();
  }

  // The baseline's and the candidate's run that gave the figures.
  std::pair<std::string, std::string> judged_runs() const {
    return paired_runs.value_or(std::pair{baseline_run, candidate_run});
  }
};

enum class origin_status { named, several_suspects, not_reproduced, out_of_time, failed };
constexpr auto names_of(origin_status) {
  return std::array{"named", "several_suspects", "not_reproduced", "out_of_time", "failed"};
}

// What bisection has shown of a slowdown: it came in after `good`, and no later than `bad`.
struct slowdown_origin {
  origin_status status = origin_status::failed;
  std::string good;
  std::string bad;
  std::string subject;  // of `bad`, if that is named and this clone has it; like the author
  std::string author;
};

// One slowdown, with all the rows that it explains. They are positions in `comparison::cases`.
struct finding {
  std::vector<std::size_t> rows;  // the one that tells most first
  // They pass or may do so, but read slower for the same cause, so they are accepted with it.
  std::vector<std::size_t> followers;
  cause_list causes;
  std::optional<slowdown_origin> origin;  // none until it has been bisected
};

struct environment_difference {
  std::string what;
  std::string baseline;
  std::string candidate;
};

// The sides of the comparison on one GPU model.
struct platform_comparison {
  std::string gpu;
  outcome_kind outcome = outcome_kind::unknown;
  std::optional<run_header> baseline;  // the run that most cases were judged against
  std::optional<run_header> candidate;
  baseline_choice choice;
  std::vector<environment_difference> differences;
  bool same_binaries = false;
  std::vector<obstacle> obstacles;
  std::vector<std::string> notes;
  std::vector<std::string> left_out;  // cases without a row, which a filter left unmeasured
};

// The flags, as typed, that a suggested command needs in order to be about the same things.
struct invocation {
  std::optional<std::string> database;
  std::optional<std::string> candidate;
  std::optional<std::string> threshold;
  std::vector<std::string> executables;
  std::vector<std::string> arguments;  // never printed, as they may be secrets
  std::vector<std::string> baseline_executables;
  std::optional<std::string> read;
  bool as_committed = false;
  std::optional<std::string> baseline_python;
};

struct comparison {
  outcome_kind outcome = outcome_kind::unknown;
  std::string requested_baseline;  // as typed
  std::string baseline_commit;     // empty if there is none
  std::string candidate_commit;
  std::vector<platform_comparison> platforms;
  std::vector<case_verdict> cases;
  std::vector<finding> findings;    // the worst first
  std::vector<obstacle> obstacles;  // those that concern no single GPU model
  // Acceptances, removals and the like that the candidate adds to perfcheck.toml. Shown first.
  std::vector<std::string> policy_changes;
  std::vector<std::string> notes;
  invocation typed;
};

// Tells to which traced command a row belongs. Both a command's name and a range's may have
// slashes.
class traced_commands {
 public:
  explicit traced_commands(const std::vector<case_verdict>& rows) {
    for (const case_verdict& row : rows) {
      if (row.method.is_of_a_kernel()) names_.insert(row.name.substr(0, row.name.rfind("/kernel")));
    }
  }

  // Its own name if no row of a kernel or their sum tells.
  std::string command_of(const case_verdict& row) const {
    for (std::size_t end = row.name.size(); end != 0 && end != std::string::npos;
         end = row.name.rfind('/', end - 1)) {
      if (names_.contains(row.name.substr(0, end))) return row.name.substr(0, end);
    }
    return row.name;
  }

 private:
  std::set<std::string> names_;
};

}  // namespace perfcheck
