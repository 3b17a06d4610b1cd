#pragma once

#include <stdexcept>
#include <string>

namespace perfcheck {

// Wrong usage, bad input or an I/O error. `main` prints the message once and exits with 2, so it
// must stand alone: the action, the input, the cause and, where there is one, the fix.
class user_error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// perfcheck cannot know that what it would measure is the code in question. It is exit 3.
class unchecked_error : public user_error {
 public:
  using user_error::user_error;
};

// "action: <what errno says>"
user_error system_failure(const std::string& action);

}  // namespace perfcheck
