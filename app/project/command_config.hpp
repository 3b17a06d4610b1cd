#pragma once

#include <vector>

#include "app/project/config.hpp"
#include "app/project/config_table.hpp"

namespace perfcheck {

// The `[[command]]` entries, each once for every combination of its `matrix`.
std::vector<configured_benchmark> read_commands(const config_table& top);

}  // namespace perfcheck
