#pragma once

#include <string>

#include "support/process.hpp"

namespace perfcheck {

// What git wrote to stderr, on one line: a message shows its line breaks as escapes.
std::string complaint_of_git(const process_result& result);

}  // namespace perfcheck
