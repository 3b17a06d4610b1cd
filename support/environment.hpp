#pragma once

#include <cstdlib>
#include <map>
#include <optional>
#include <string>

namespace perfcheck {

// An empty variable counts as unset, as CI systems leave them that way.
inline std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

// Puts `folder` first in a search path of a child's environment, which is ours unless it is set.
inline void prepend_to_search_path(std::map<std::string, std::string>& environment,
                                   const char* name, const std::string& folder) {
  std::string& folders =
      environment.try_emplace(name, environment_variable(name).value_or("")).first->second;
  folders.insert(0, folders.empty() ? folder : folder + ":");
}

}  // namespace perfcheck
