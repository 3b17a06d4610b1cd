#pragma once

#include "harness/runner/adapters/listing_probe.hpp"
#include "harness/runner/adapters/program_adapter.hpp"

namespace perfcheck {

// The cases of a program that links perfcheck share a process until one keeps memory or fails. Each
// thus gets the footprint that it would have alone.
footprint_pass take_library_footprints(const flagged_program& flagged, const program_round& untimed,
                                       std::vector<suite_case> cases);

}  // namespace perfcheck
