#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace perfcheck {

// What a build did, kept for later commands: tables of text, mostly by path. It is only a cache, so
// one that is absent or cannot be read is empty.
class ledger {
 public:
  using table = std::map<std::string, std::string>;

  ledger() = default;
  explicit ledger(const std::filesystem::path& file);
  void save(const std::filesystem::path& file) const;

  table& operator[](const std::string& name) { return tables_[name]; }
  const table& at(const std::string& name) const;
  std::string value(const std::string& name, const std::string& key) const;  // empty if absent

 private:
  std::map<std::string, table> tables_;
};

}  // namespace perfcheck
