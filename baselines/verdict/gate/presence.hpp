#pragma once

#include <list>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "baselines/model/comparison.hpp"
#include "baselines/model/policy.hpp"
#include "baselines/record/name_filter.hpp"
#include "baselines/verdict/gate/renames.hpp"

// Rows that lack a good result on one side or both, for stored runs and pairs alike.
namespace perfcheck {

// What the candidate's runs were meant to measure.
class coverage {
 public:
  void add_run(const run_record& run, const rename_table& renames);
  void note_incomplete(absence why) { incomplete_ = why; }

  absence why_absent(const std::string& name) const;
  // The cases that the executables have, and that a `--filter` left out of every run.
  std::set<std::string> filtered_cases() const;

 private:
  struct selection {
    explicit selection(const std::string& pattern) : filter(pattern) {}
    name_filter filter;
    std::set<std::string> unselected;
  };

  std::list<selection> selections_;
  std::set<std::string> measured_;
  std::optional<absence> incomplete_;
};

std::vector<std::string> without_removed(const std::set<std::string>& names, const std::string& gpu,
                                         const gate_policy& policy);

// How a case fared on one side; none if it has no result.
using side_status = std::optional<case_status>;

// Gives the row its verdict. `row.reason` has the failing or skipping side's message already, and
// for a candidate without a result, why that is. A case that is gone is only marked as `absent`.
void judge_presence(case_verdict& row, side_status baseline, side_status candidate,
                    const gate_policy& policy);

// Gives those their verdicts, which depend on the other rows: on whether their command failed, and
// on the new cases that they may have become.
void judge_absences(std::vector<case_verdict>& rows);

// The row, neither red nor green, of a gated counter that lacks a footprint.
case_verdict without_footprint(case_verdict row);
// Adds one for each such counter that has no row, as its case never had a footprint on that side.
void add_unchecked_counters(std::vector<case_verdict>& rows, const gate_policy& policy);

}  // namespace perfcheck
