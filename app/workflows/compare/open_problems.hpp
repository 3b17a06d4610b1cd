#pragma once

#include <optional>
#include <string>

#include "app/workflows/compare/compare_platform.hpp"

// What a branch has open stays open when its history is rewritten, when a GPU model stops running
// and when its tree turns dirty. Each is found by asking the gate about other runs than the usual.
namespace perfcheck {

// As `compare_platform`, but with the runs that a rewrite took off the branch if the candidate
// still has a slowdown that began in one of them. Otherwise they count for nothing, since a
// force-push may have dropped their gains and cases on purpose.
void compare_across_rewrites(comparison& result, const comparison_setting& setting,
                             const std::string& gpu);

// For a model that the candidate did not run on: what did not pass at its last commit.
std::optional<obstacle> open_on_absent_gpu(const comparison_setting& setting,
                                           const std::string& gpu);

// For a dirty candidate: what passes in `result` only because the branch has it open already.
// `on_branch` has the plan of the same runs, had they been clean.
std::optional<obstacle> open_under_edits(const comparison& result,
                                         const comparison_setting& on_branch,
                                         const std::string& gpu);

}  // namespace perfcheck
