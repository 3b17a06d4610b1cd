#include "support/process_list.hpp"

#include <cstdlib>
#include <filesystem>

namespace perfcheck {

std::vector<pid_t> process_ids() {
  std::vector<pid_t> ids;
  std::error_code failure;
  for (std::filesystem::directory_iterator each{"/proc", failure}, end; each != end;
       each.increment(failure)) {
    const auto id = static_cast<pid_t>(std::strtol(each->path().filename().c_str(), nullptr, 10));
    if (id > 0) ids.push_back(id);
  }
  return ids;
}

}  // namespace perfcheck
