#pragma once

#include <cstdint>

namespace perfcheck {

// Microseconds since 1970 in UTC: fine enough to order runs that follow each other at once.
using timestamp_us = std::int64_t;

constexpr timestamp_us microseconds_per_second = 1'000'000;
constexpr timestamp_us microseconds_per_day = 86'400 * microseconds_per_second;

}  // namespace perfcheck
