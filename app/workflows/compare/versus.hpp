#pragma once

#include <string>

#include "app/workflows/data/run_selection.hpp"
#include "baselines/model/versus.hpp"

namespace perfcheck {

struct versus_request {
  std::string baseline_pattern;
  std::string candidate_pattern;
  run_selection selection;
};

// Sets stored cases side by side: of the selected runs, those of the code that was measured last on
// each GPU model. Throws if a pattern matches nothing, or no two cases belong together.
versus_result compare_variants(const project& here, const versus_request& request);

}  // namespace perfcheck
