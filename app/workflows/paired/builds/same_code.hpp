#pragma once

#include <set>
#include <string>

#include "app/workflows/paired/builds/own_code.hpp"

namespace perfcheck {

// Keeps in the place's ledger what each run of a compiler or linker read and wrote.
void note_build_steps(built_place& place, const file_uses& uses);

// The positions among the candidate's programs of those that had the same workload and inputs as
// one of the baseline's, which must be a commit's build. Two builds in two folders differ in their
// bytes, so a binary also counts as the same if no changed file went into it.
std::set<std::size_t> programs_with_same_code(const working_tree& tree, const side_files& baseline,
                                              const side_files& candidate);

}  // namespace perfcheck
