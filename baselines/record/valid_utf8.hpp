#pragma once

#include <string>
#include <string_view>

namespace perfcheck {

// The text with U+FFFD in place of each byte that is no part of a UTF-8 character.
std::string valid_utf8(std::string_view text);

}  // namespace perfcheck
