#pragma once

#include <string>
#include <string_view>

namespace perfcheck {

// The text with an escape such as \xe4 for each byte that is no part of a UTF-8 character, so that
// names which differ only in those stay different.
std::string valid_utf8(std::string_view text);

}  // namespace perfcheck
