#pragma once

#include <string_view>

#include "baselines/formats/printed_figures.hpp"

namespace perfcheck {

constexpr std::size_t printed_limit_bytes = std::size_t{64} << 20;

// Reads a command's output as `reading` says.
command_outcome read_printed_results(std::string_view output, const command_reading& reading);

}  // namespace perfcheck
