#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace perfcheck {

// What the readers of all formats share.

constexpr const char* benchmark_out_advice =
    "have the benchmark write its own file, with --benchmark_out=FILE (NVBench: --jsonbin FILE), "
    "instead of redirecting its output";

std::string_view without_byte_order_mark(std::string_view text);

std::size_t line_at(std::string_view text, std::size_t offset);  // from 1
std::string place_of(std::string_view source, std::size_t line);

std::optional<double> nanoseconds_per(std::string_view unit);

// The whole of `text` as a number, in any locale. NaN and infinity are numbers.
std::optional<double> parse_number(std::string_view text);

}  // namespace perfcheck
