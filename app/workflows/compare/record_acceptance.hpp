#pragma once

#include "app/project/project.hpp"

namespace perfcheck {

// Appends an [[accept]] entry to perfcheck.toml and leaves the rest of its text as it is. Returns
// false, and writes nothing, if the same entry is already waiting to be committed.
bool record_acceptance(const project& here, const acceptance& accepted);

// Whether the database has cases, but none that the acceptance applies to.
bool matches_no_stored_case(const project& here, const acceptance& accepted);

}  // namespace perfcheck
