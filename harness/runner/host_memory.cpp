#include "harness/runner/host_memory.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>

#include "support/orphan_guard.hpp"

namespace perfcheck {
namespace {

// The least on the way up from a control group. In a container the way starts at the root.
double least_limit_bytes(const std::string& mount, std::filesystem::path group, const char* file) {
  double least = std::numeric_limits<double>::infinity();
  for (;; group = group.parent_path()) {
    if (double bytes = 0; std::ifstream{mount + (group / file).string()} >> bytes)
      least = std::min(least, bytes);
    if (!group.has_relative_path()) return least;
  }
}

}  // namespace

double free_memory_bytes() {
  double kibibytes = 0;
  std::ifstream memory{"/proc/meminfo"};
  for (std::string word; memory >> word && word != "MemAvailable:";) {
  }
  memory >> kibibytes;
  double bytes = 1024 * kibibytes;
  std::ifstream groups{"/proc/self/cgroup"};
  for (std::string line; std::getline(groups, line);) {
    const std::string group = line.substr(line.rfind(':') + 1);
    if (line.starts_with("0::")) {
      bytes = std::min(bytes, least_limit_bytes("/sys/fs/cgroup", group, "memory.max"));
    } else if (line.find(":memory:") != line.npos) {
      bytes = std::min(bytes,
                       least_limit_bytes("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
    }
  }
  return bytes;
}

std::map<pid_t, double> resident_bytes_by_group() {
  std::map<pid_t, double> bytes;
  for (const pid_t id : process_ids()) {
    double mapped_pages = 0;
    double resident_pages = 0;
    if (std::ifstream{"/proc/" + std::to_string(id) + "/statm"} >> mapped_pages >> resident_pages)
      bytes[getpgid(id)] += resident_pages * getpagesize();
  }
  return bytes;
}

}  // namespace perfcheck
