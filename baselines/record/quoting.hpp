#pragma once

#include <string>
#include <string_view>

// Any text, made fit for a shell, a `--filter` or a reader of UTF-8.
namespace perfcheck {

// Quotes text, where it needs it, for the commands that verdicts and reports suggest.
std::string shell_word(std::string_view text);

// A regular expression for `--filter` that matches this name alone.
std::string exact_filter(std::string_view name);

// The text with an escape such as \xe4 for each byte that is no part of a UTF-8 character, so that
// names which differ only in those stay different.
std::string valid_utf8(std::string_view text);

}  // namespace perfcheck
