#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "baselines/model/comparison.hpp"

namespace perfcheck {

struct regressed_case {
  std::string name;
  std::string card;
  std::string baseline_commit;
};

// What a job's next steps depend on, of a comparison that an earlier step made.
struct comparison_digest {
  bool lacks_baseline = false;
  bool lacks_culprit = false;                // of a red finding
  std::vector<regressed_case> slower_cases;  // those that can be profiled, worst first
  std::set<std::string> models_to_examine;   // with something to confirm, profile or bisect
  std::map<std::string, std::vector<std::string>> notes;  // by GPU model
};

// From a file of `--format json`.
comparison_digest read_comparison_digest(const std::filesystem::path& file);

// Adds the notes that only the earlier comparison has, such as why it could not confirm.
void take_over_notes(comparison& result, const comparison_digest& earlier);

}  // namespace perfcheck
