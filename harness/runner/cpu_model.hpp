#pragma once

#include <string>

namespace perfcheck {

// The processor's name from the text of /proc/cpuinfo; empty if it gives none.
std::string cpu_model(const std::string& cpuinfo);

}  // namespace perfcheck
