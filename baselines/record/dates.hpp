#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "baselines/model/timestamp.hpp"

namespace perfcheck {

timestamp_us current_time();

std::string format_timestamp(timestamp_us time);        // 2026-12-25T02:00:00Z
std::string format_exact_timestamp(timestamp_us time);  // 2026-12-25T02:00:00.000000Z

// Reads an ISO 8601 date, with or without a time (after `T` or a space). Without a zone it is UTC,
// so that a file means the same on every machine.
std::optional<timestamp_us> parse_timestamp(std::string_view text);

}  // namespace perfcheck
