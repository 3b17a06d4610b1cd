#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What programs print around their results: banners, colours and progress.
namespace perfcheck {

// As valid UTF-8, without a byte order mark or a terminal's escape sequences.
std::string without_terminal_codes(std::string_view output);

// Empty ones too. A carriage return also ends a line, as a progress bar redraws itself with one.
std::vector<std::string_view> lines_of(std::string_view text);

// Each whole JSON object or array in the text, whatever stands around it.
std::vector<std::string_view> embedded_json(std::string_view text);

// The first such object that has this key.
std::optional<std::string_view> embedded_json_with(std::string_view text, std::string_view key);

}  // namespace perfcheck
