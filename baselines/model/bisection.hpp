#pragma once

#include <optional>
#include <string>
#include <vector>

#include "baselines/model/comparison.hpp"

namespace perfcheck {

enum class probe_finding { slower, not_slower, unclear, skipped };
constexpr auto names_of(probe_finding) {
  return std::array{"slower", "not_slower", "unclear", "skipped"};
}

// One commit measured in pairs against an older one.
struct bisect_probe {
  std::string baseline;
  std::string commit;
  probe_finding finding = probe_finding::skipped;
  double change = 0;
  change_interval interval;  // 95%
  std::string reason;

  bool has_change() const { return finding != probe_finding::skipped; }
};

struct suspect_commit {
  std::string hash;
  std::string subject;
};

enum class bisect_outcome {
  commit,          // slower than its parent
  range,           // the evidence allows no more
  not_reproduced,  // the bad end was not found slower than the good one
};
constexpr auto names_of(bisect_outcome) { return std::array{"commit", "range", "not_reproduced"}; }

// Why the answer is a range of commits.
enum class range_cause { gradual, last_step_unproven, commits_skipped };

struct bisection {
  std::string case_name;
  case_metric metric = time_metric;
  std::string gpu;
  bool on_host = false;
  bool can_be_profiled = false;
  invocation typed;

  bisect_outcome outcome = bisect_outcome::not_reproduced;
  std::string last_good;
  std::vector<suspect_commit> suspects;     // oldest first; the last is known to be slow
  std::optional<bisect_probe> step;         // the last suspect against `last_good`
  std::optional<suspect_commit> merged_by;  // if the suspects lie on a branch that was merged
  range_cause cause = range_cause::gradual;
  bool explains_part = false;        // later commits slowed the case further
  std::vector<bisect_probe> probes;  // as measured; the first compares the two ends
};

}  // namespace perfcheck
