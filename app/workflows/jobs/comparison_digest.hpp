#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace perfcheck {

struct regressed_case {
  std::string name;
  std::string card;
  std::string baseline_commit;
};

// What a job's next steps depend on, of a comparison that an earlier step made.
struct comparison_digest {
  bool lacks_baseline = false;
  std::vector<regressed_case> slower_cases;  // worst first; counters have nothing to profile
  // Where pairs could change a verdict: a slowdown, a failure or a new driver.
  std::set<std::string> models_to_confirm;
};

// From a file of `--format tsv`.
comparison_digest read_comparison_digest(const std::filesystem::path& file);

}  // namespace perfcheck
