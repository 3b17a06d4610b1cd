#pragma once

#include <regex.h>

#include <string>

namespace perfcheck {

// As in perfcheck.toml: `*` stands for any text, and `?` for one character.
bool matches_pattern(const std::string& pattern, const std::string& name);

// A run's `--filter`: a POSIX extended regular expression, searched for in a case's name. As in
// Google Benchmark, a leading minus keeps the names that do not match.
class name_filter {
 public:
  explicit name_filter(const std::string& pattern);
  ~name_filter();
  name_filter(const name_filter&) = delete;
  name_filter& operator=(const name_filter&) = delete;

  // Why it is no regular expression, in which case it keeps nothing.
  const std::string& fault() const { return fault_; }
  bool keeps(const std::string& name) const;

 private:
  bool inverted_;
  regex_t compiled_{};
  std::string fault_;
};

}  // namespace perfcheck
