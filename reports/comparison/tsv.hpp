#pragma once

#include <string>

#include "baselines/model/comparison.hpp"

namespace perfcheck {

// For shell scripts, on nodes without a JSON parser: a line for each of
//   obstacle  CODE     GPU  MESSAGE
//   platform  OUTCOME  GPU  CANDIDATE_RUN  CANDIDATE_DRIVER  BASELINE_DRIVER
//   case      VERDICT  GPU  CARD  NAME  METRIC  BASELINE_COMMIT  CHANGE  LOOKS_SLOWER
//   kind      KIND     GPU  NAME  FORMER_KIND
//   not_measured  NAME  GPU
// Tabs separate the fields, an empty one is `-`, and `printf %b` undoes the escapes.
std::string render_comparison_tsv(const comparison& result);

}  // namespace perfcheck
