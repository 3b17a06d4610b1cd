#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What the readers of all formats share: lines, places and numbers, and ways past the banners,
// colours and progress that programs print around their results.
namespace perfcheck {

constexpr const char* benchmark_out_advice =
    "have the benchmark write its own file, with --benchmark_out=FILE (NVBench: --jsonbin FILE), "
    "instead of redirecting its output";

std::string_view without_byte_order_mark(std::string_view text);

std::size_t line_at(std::string_view text, std::size_t offset);  // from 1
std::string place_of(std::string_view source, std::size_t line);

std::optional<double> nanoseconds_per(std::string_view unit);

// The whole of `text` as a number, in any locale. NaN and infinity are numbers.
std::optional<double> parse_number(std::string_view text);

// As valid UTF-8, without a byte order mark or a terminal's escape sequences.
std::string without_terminal_codes(std::string_view output);

// Empty ones too. A carriage return also ends a line, as a progress bar redraws itself with one.
std::vector<std::string_view> lines_of(std::string_view text);

// Each whole JSON object or array in the text, whatever stands around it.
std::vector<std::string_view> embedded_json(std::string_view text);

// The first such object that has this key.
std::optional<std::string_view> embedded_json_with(std::string_view text, std::string_view key);

}  // namespace perfcheck
