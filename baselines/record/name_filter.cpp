#include "baselines/record/name_filter.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <string_view>

namespace perfcheck {

bool matches_pattern(const std::string& pattern, const std::string& name) {
  // Most names differ before the first wildcard, which keeps a thousand rules cheap.
  const auto [wanted, found] = std::ranges::mismatch(pattern, name);
  if (wanted == pattern.end() && found == name.end()) return true;
  if (std::string_view{pattern}.substr(0, wanted - pattern.begin() + 1).find_first_of("*?") ==
      std::string::npos)
    return false;
  // Brackets and backslashes are common in benchmarks' names, so they stand for themselves.
  std::string escaped;
  for (const char c : pattern) {
    if (c == '[' || c == '\\') escaped += '\\';
    escaped += c;
  }
  return fnmatch(escaped.c_str(), name.c_str(), 0) == 0;
}

name_filter::name_filter(const std::string& pattern) : inverted_(pattern.starts_with('-')) {
  const int status =
      regcomp(&compiled_, pattern.c_str() + (inverted_ ? 1 : 0), REG_EXTENDED | REG_NOSUB);
  if (status == 0) return;
  char cause[200];
  regerror(status, &compiled_, cause, sizeof cause);
  fault_ = cause;
}

name_filter::~name_filter() {
  if (fault_.empty()) regfree(&compiled_);
}

bool name_filter::keeps(const std::string& name) const {
  return fault_.empty() && (regexec(&compiled_, name.c_str(), 0, nullptr, 0) == 0) != inverted_;
}

}  // namespace perfcheck
