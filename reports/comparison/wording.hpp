#pragma once

#include <map>
#include <string>
#include <vector>

#include "baselines/model/comparison.hpp"
#include "reports/comparison/commands.hpp"
#include "reports/comparison/obstacles.hpp"
#include "reports/comparison/reasons.hpp"
#include "reports/text/terminal_style.hpp"

// What every format of a comparison says in the same words. Nothing here is escaped.
namespace perfcheck {

using verdict_list = std::vector<const case_verdict*>;

struct verdict_group {
  verdict_kind verdict;
  verdict_list cases;
};

// A GPU model's part of a comparison, pointing into it.
struct platform_section {
  std::string gpu;
  const platform_comparison* sides = nullptr;  // null if only cases name this model
  std::vector<verdict_group> groups;
};

// The worst model first. Its cases keep the comparison's order, which is worst first too.
std::vector<platform_section> sections_of(const comparison& result);

std::string outcome_label(outcome_kind outcome);  // FAIL
std::string outcome_symbol(outcome_kind outcome);
tone outcome_tone(outcome_kind outcome);
// "2 regressed, 13 unchanged, 4 not measured". The mildest verdicts are counted together where the
// width needs it.
std::string tally_of(const comparison& result, std::size_t width = std::string::npos);

// Distinct commands, the most useful first.
std::vector<std::string> next_steps_of(const comparison& result);
// The distinct remedies of one kind among the red and blocking cases. A finding has its first
// row's.
std::vector<std::string> remedies_of(const comparison& result, row_remedy* remedy);

// One for each finding, and for each other row that can be accepted. That of a finding of more rows
// would crowd out the report, so a comment says where it is.
std::vector<std::string> accept_commands_of(const comparison& result, std::size_t most_rows = 40);

// The finding of each row that shares one with others.
using findings_by_row = std::map<const case_verdict*, const finding*>;
findings_by_row shared_findings_of(const comparison& result);
// The first row of the row's finding, if that is another. It tells of both.
const case_verdict* row_told_by(const comparison& result, const findings_by_row& shared,
                                const case_verdict& row);
std::string cause_text(const comparison& result, const finding& found);
std::string finding_summary(const comparison& result, const finding& found);  // as a sentence
// A sentence for each commit or range that bisection gave, with the findings that came in there.
std::vector<std::string> origins_of(const comparison& result);
std::string range_reason(origin_status status);  // why bisection named no single commit
// "train/step 45%, …" for the longest ranges of traces; empty if there are none.
std::string idle_summary(const comparison& result, const std::string& gpu);

std::string case_title(const case_verdict& row);  // its name, and the metric if that is not time
std::string value_text(const case_verdict& row, const std::optional<double>& value);
std::string change_text(const case_verdict& row);    // +6.0%
std::string interval_text(const case_verdict& row);  // +5.1..+6.9%
std::string trend_text(const case_verdict& row, std::size_t length);
std::string explanation_of(const case_verdict& row);  // the reason, and where the change began
std::string case_summary(const case_verdict& row);    // all of the above, as a sentence
std::string run_summary(const run_header& run);       // commit, branch, date, driver and card
std::string side_summary(const std::optional<run_header>& run);
std::string difference_text(const environment_difference& difference);

constexpr const char* policy_changes_title = "The candidate changes perfcheck.toml:";
constexpr const char* origins_title = "Bisected:";
constexpr const char* accept_title = "If the slowdown is intended:";
constexpr const char* removal_title = "If the case is gone on purpose, add to perfcheck.toml:";
constexpr const char* same_binaries_remark =
    "Both sides ran the very same executables and libraries.";

}  // namespace perfcheck
