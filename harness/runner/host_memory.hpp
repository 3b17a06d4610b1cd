#pragma once

#include <sys/types.h>

#include <map>

namespace perfcheck {

// What the machine has free, or else the limit of this job or container if that is less.
double free_memory_bytes();

// By process group. A library counts once for each process that has it.
std::map<pid_t, double> resident_bytes_by_group();

}  // namespace perfcheck
