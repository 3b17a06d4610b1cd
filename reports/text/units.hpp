#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "baselines/model/timestamp.hpp"
#include "baselines/model/timing_method.hpp"

// How quantities, dates, keys and trends are shown.
namespace perfcheck {

// Quantities have four significant digits, enough to show a change of 1%. What is not finite is
// "-".
std::string format_time(double nanoseconds);  // 5.760 µs
// The time, or for a printed rate the rate that it stands for: 2938 GB/s.
std::string format_level(double nanoseconds, timing_method method);
std::string format_bytes(double bytes);                  // 16.78 MB
std::string format_throughput(double bytes_per_second);  // 3.051 TB/s
std::string format_count(double count);                  // 42, 0.3125, 1.235 M

std::string format_percentage(double fraction);  // 0.25%, 6.0%, 612%
std::string format_change(double fraction);      // the same, with a sign

std::string format_day(timestamp_us time);     // 2026-12-25
std::string format_minute(timestamp_us time);  // 2026-12-25 02:00 UTC

// These abbreviate a full hash or UUID, and leave any other key as it is.
std::string short_commit(std::string_view commit);
std::string short_card(std::string_view card);

std::string counted(std::size_t count, std::string_view noun);  // "1 case", "2 cases"
// "a, b and 3 more"
std::string first_names(std::span<const std::string> names, std::size_t most);

// The last `length` values as bars, one character each. A value that is not finite is a dot.
std::string sparkline(std::span<const double> values, std::size_t length);

}  // namespace perfcheck
