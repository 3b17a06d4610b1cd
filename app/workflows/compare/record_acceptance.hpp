#pragma once

#include "app/project/project.hpp"
#include "baselines/store/database.hpp"
#include "baselines/verdict/gate/renames.hpp"

namespace perfcheck {

// Appends a dated [[accept]] entry for each to perfcheck.toml, but for those that are already
// waiting to be committed, and leaves the rest of its text as it is. Returns whether it wrote any.
bool record_acceptances(const project& here, const std::vector<acceptance>& accepted);

// Those that apply to no case of the database, if that has any.
std::vector<acceptance> without_stored_cases(std::vector<acceptance> accepted,
                                             const database& results, const rename_table& renames);

}  // namespace perfcheck
