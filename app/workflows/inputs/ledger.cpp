#include "app/workflows/inputs/ledger.hpp"

#include <fstream>

#include "support/files.hpp"

namespace perfcheck {

ledger::ledger(const std::filesystem::path& file) {
  std::ifstream fields{file};
  for (std::string name, key, text; std::getline(fields, name, '\0') &&
                                    std::getline(fields, key, '\0') &&
                                    std::getline(fields, text, '\0');)
    tables_[name][key] = text;
}

void ledger::save(const std::filesystem::path& file) const {
  std::string fields;
  for (const auto& [name, entries] : tables_) {
    for (const auto& [key, text] : entries) fields += name + '\0' + key + '\0' + text + '\0';
  }
  write_file(file, fields);
}

const ledger::table& ledger::at(const std::string& name) const {
  static const table none;
  const auto found = tables_.find(name);
  return found == tables_.end() ? none : found->second;
}

std::string ledger::value(const std::string& name, const std::string& key) const {
  return at(name).contains(key) ? at(name).at(key) : "";
}

}  // namespace perfcheck
