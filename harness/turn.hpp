#pragma once

// A process that the runner starts early waits here for its turn, before it touches the card. The
// runner has a lock on a file until then, and writes there what the process is to do.

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <map>
#include <string>

namespace perfcheck::turn {

constexpr const char* folder_variable = "PERFCHECK_TURN";
constexpr const char* waiting_file = "waiting";    // the process creates it
constexpr const char* settings_file = "settings";  // names and values, each ended by a zero byte

inline std::map<std::string, std::string> wait_for_settings() {
  std::map<std::string, std::string> settings;
  const char* variable = std::getenv(folder_variable);
  if (variable == nullptr) return settings;
  const std::string folder = std::string{variable} + "/";
  close(open((folder + waiting_file).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  const int lock = open((folder + settings_file).c_str(), O_RDONLY | O_CLOEXEC);
  while (flock(lock, LOCK_SH) != 0 && errno == EINTR) {
  }
  close(lock);
  std::ifstream file{folder + settings_file};
  for (std::string name; std::getline(file, name, '\0');) std::getline(file, settings[name], '\0');
  return settings;
}

// Waits for the turn, and is then `getenv` with the variables that came with it.
inline const char* setting(const char* name) {
  // Never destroyed, as other threads outlive `exit`.
  static const auto* const settings = new std::map<std::string, std::string>{wait_for_settings()};
  const auto found = settings->find(name);
  return found != settings->end() ? found->second.c_str() : std::getenv(name);
}

}  // namespace perfcheck::turn
