#include "baselines/verdict/gate/renames.hpp"

#include <algorithm>
#include <queue>

namespace perfcheck {
namespace {

bool renames_a_family(const case_rename& rename) {
  return rename.from.ends_with('*') && rename.to.ends_with('*');
}

std::string stem_of(const std::string& pattern) { return pattern.substr(0, pattern.size() - 1); }

}  // namespace

rename_table::rename_table(std::vector<case_rename> renames)
    : renames_(std::move(renames)), final_names_(renames_.size()) {
  for (std::size_t i = 0; i < renames_.size(); ++i) {
    const std::string& from = renames_[i].from;
    if (renames_a_family(renames_[i])) stem_sizes_.insert(from.size() - 1);
    (renames_a_family(renames_[i]) ? by_stem_[stem_of(from)] : by_name_[from]).push_back(i);
  }
  for (std::size_t i = renames_.size(); i-- > 0;) {
    if (!renames_a_family(renames_[i])) final_names_[i] = follow(renames_[i].to, i + 1).name;
  }
}

std::size_t rename_table::next_rename(const std::string& name, std::size_t from) const {
  std::size_t next = renames_.size();
  const auto consider = [&](const positions_by_name& index, const std::string& key) {
    const auto found = index.find(key);
    if (found == index.end()) return;
    for (auto each = std::ranges::lower_bound(found->second, from); each != found->second.end();
         ++each) {
      const case_rename& rename = renames_[*each];
      // `sum*` to `sum/old*` must leave `sum/old/1` alone.
      if (&index == &by_stem_ && rename.to.size() > rename.from.size() &&
          name.starts_with(stem_of(rename.to)))
        continue;
      next = std::min(next, *each);
      return;
    }
  };
  consider(by_name_, name);
  for (auto size = stem_sizes_.begin(); size != stem_sizes_.end() && *size <= name.size(); ++size) {
    consider(by_stem_, name.substr(0, *size));
  }
  return next;
}

rename_table::destination rename_table::follow(std::string name, std::size_t from) const {
  const std::size_t first = next_rename(name, from);
  for (std::size_t i = first; i < renames_.size(); i = next_rename(name, i + 1)) {
    if (!renames_a_family(renames_[i])) return {final_names_[i], first};
    name.replace(0, renames_[i].from.size() - 1, stem_of(renames_[i].to));
  }
  return {std::move(name), first};
}

std::map<std::string, std::string> rename_table::current_names(
    const std::vector<std::string>& cases) const {
  // The name with the latest first rename is the newest, and has the first claim.
  using claim = std::tuple<std::size_t, std::string, std::string>;
  std::priority_queue<claim> claims;
  const auto add_claim = [&](const std::string& name, std::size_t from) {
    destination to = follow(name, from);
    claims.emplace(to.first_rename, std::move(to.name), name);
  };
  for (const std::string& name : std::set<std::string>{cases.begin(), cases.end()})
    add_claim(name, 0);
  std::map<std::string, std::string> names;
  std::set<std::string> taken;
  while (!claims.empty()) {
    const auto [first_rename, wanted, name] = claims.top();
    claims.pop();
    if (taken.insert(wanted).second || first_rename == renames_.size()) {
      names[name] = wanted;
    } else {
      add_claim(name, first_rename + 1);
    }
  }
  return names;
}

std::map<std::string, std::string> rename_table::current_names(const run_record& run) const {
  std::vector<std::string> cases = run.details.unselected_cases;
  for (const case_result& each : run.cases) cases.push_back(each.name);
  return current_names(cases);
}

}  // namespace perfcheck
