#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "baselines/model/comparison.hpp"
#include "baselines/model/history.hpp"

namespace perfcheck {

struct measured_side {
  case_result result;                // with its samples, unless they were pruned
  double peak_bytes_per_second = 0;  // of the card that ran it
};

struct case_sides {
  std::optional<measured_side> baseline;
  std::optional<measured_side> candidate;
};

struct report_page {
  std::string project;
  timestamp_us date = 0;
  std::string commit_url;                            // holds `{commit}`; empty for no links
  std::map<std::string, std::string> subjects;       // by commit
  std::map<std::string, std::string> first_parents;  // likewise
  result_history history;
  comparison verdicts;
  std::vector<case_sides> sides;  // one for each of `verdicts.cases`
  // One for each of `history.cases`: its `last_result_of`, if its GPU model has no verdicts.
  std::vector<std::optional<measured_side>> unjudged;
  // Each pair of runs that a case was judged on. An old regression has an old baseline.
  std::vector<platform_comparison> run_pairs;
  // One for each of `history.cases`: the points at which a dependency had another version.
  std::vector<std::vector<footprint_change>> upgrades;
};

// One HTML file that loads nothing else.
std::string render_report_page(const report_page& page);

}  // namespace perfcheck
