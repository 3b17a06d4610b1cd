#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "baselines/model/policy.hpp"
#include "baselines/model/run.hpp"

namespace perfcheck {

// The policy's renames. They apply in the file's order and each once, so a name that is changed
// back ends where it began.
class rename_table {
 public:
  explicit rename_table(std::vector<case_rename> renames);

  bool empty() const { return renames_.empty(); }
  std::string current_name(const std::string& name) const { return follow(name, 0).name; }

  // Today's name for each of the cases that one version of the code has, selected or not. Where it
  // has both sides of a rename, the old name has been given to another case.
  std::map<std::string, std::string> current_names(const std::vector<std::string>& cases) const;
  std::map<std::string, std::string> current_names(const run_record& run) const;

 private:
  struct destination {
    std::string name;
    std::size_t first_rename;  // past the last, if none applies
  };
  using positions_by_name = std::unordered_map<std::string, std::vector<std::size_t>>;

  destination follow(std::string name, std::size_t from) const;
  std::size_t next_rename(const std::string& name, std::size_t from) const;

  std::vector<case_rename> renames_;
  positions_by_name by_name_;
  positions_by_name by_stem_;  // of those that end in `*`
  std::set<std::size_t> stem_sizes_;
  std::vector<std::string> final_names_;  // of what each rename of one name gives
};

}  // namespace perfcheck
