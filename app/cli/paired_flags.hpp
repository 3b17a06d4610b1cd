#pragma once

#include "app/cli/command.hpp"
#include "app/workflows/paired/builds/requested_sides.hpp"
#include "app/workflows/paired/measure_pairs.hpp"

namespace perfcheck {

// The flags of `add_measure_flags`, --budget and --common-library.
void add_paired_flags(command& target, paired_request& request);
void add_measure_all_flag(command& target, paired_request& request);

// --baseline, --merge-base and --candidate.
void add_commit_flags(command& target, baseline_request& baseline,
                      std::optional<std::string>& candidate);
// Those, --baseline-exe and --baseline-python.
void add_side_flags(command& target, baseline_request& baseline,
                    std::optional<std::string>& candidate);

void add_common_library_flag(command& target, std::vector<std::string>& patterns);

}  // namespace perfcheck
