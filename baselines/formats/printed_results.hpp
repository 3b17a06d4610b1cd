#pragma once

#include <string_view>

#include "baselines/model/command_outcome.hpp"
#include "baselines/model/command_reading.hpp"

namespace perfcheck {

// The most output that is read in this way.
std::size_t output_limit_bytes(const command_reading& reading);

// Reads a command's output as `reading` says.
command_outcome read_printed_results(std::string_view output, const command_reading& reading);

}  // namespace perfcheck
