#pragma once

#include <stdexcept>
#include <string>

#include "harness/binary/shared_library.hpp"

namespace perfcheck::tracer {

// The copy of CUPTI that the program has loaded, else one that the loader or perfcheck finds.
// Throws if there is none.
const shared_library& cupti();

// What CUPTI's status means for the user.
std::string describe_cupti_failure(const char* function, int status);

// Throws unless the function succeeds. The arguments must have exactly the parameters' types.
template <class... Arguments>
void call_cupti(const char* function, Arguments... arguments) {
  if (const int status = cupti().call(function, arguments...).value_or(-1); status != 0)
    throw std::runtime_error(describe_cupti_failure(function, status));
}

}  // namespace perfcheck::tracer
