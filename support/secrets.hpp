#pragma once

#include <string>
#include <string_view>

// What perfcheck keeps of a program's output must hold nothing that the program was given in
// confidence. A CI system masks its own log, but no database and no report.
namespace perfcheck {

// Whether a variable or a flag of this name is meant for a secret.
bool names_a_secret(std::string_view name);

// Whether text holds a password in a URL, or a token of a well-known kind.
bool holds_a_token(const std::string& text);

// From now on `without_secrets` hides this variable's value, or this argument, unless it is too
// short to be a secret or is a file's name. The inherited variables need no call.
void treat_as_secret(std::string_view name, std::string_view value);

// With `***` in place of those values, of passwords in URLs and of well-known kinds of token.
std::string without_secrets(std::string text);

}  // namespace perfcheck
