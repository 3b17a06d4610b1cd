#pragma once

#include <string>
#include <string_view>

namespace perfcheck {

// Quotes text, where it needs it, for the commands that verdicts and reports suggest.
std::string shell_word(std::string_view text);

// A regular expression for `--filter` that matches this name alone.
std::string exact_filter(std::string_view name);

}  // namespace perfcheck
