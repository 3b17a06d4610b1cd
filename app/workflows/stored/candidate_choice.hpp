#pragma once

#include <string>
#include <vector>

#include "app/workflows/compare/compare_stored.hpp"
#include "app/workflows/stored/branch_runs.hpp"

namespace perfcheck {

struct candidate_choice {
  std::string commit;  // empty if nothing is stored outside a repository
  std::string branch = unspecified_key;
  bool dirty = false;
  bool known_to_git = false;
  run_list runs;  // on every GPU model, oldest first; each case's newest result counts
  std::vector<std::string> notes;
};

candidate_choice choose_candidate(const project& here, const database& results,
                                  const run_list& ordinary, const compare_request& request);

}  // namespace perfcheck
