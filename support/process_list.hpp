#pragma once

#include <sys/types.h>

#include <vector>

namespace perfcheck {

// The processes that this one can see. Any of them may have ended by the time it is asked.
std::vector<pid_t> process_ids();

}  // namespace perfcheck
