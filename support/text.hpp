#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace perfcheck {

// The non-empty pieces between separators.
std::vector<std::string> split(std::string_view text, char separator);
std::string_view trim(std::string_view text);
std::string replaced(std::string text, std::string_view part, std::string_view replacement);

// Shows control characters, line breaks included, as escapes: users' text can then neither steer a
// terminal nor start a line of its own in a CI log.
std::string printable(std::string_view text);

}  // namespace perfcheck
