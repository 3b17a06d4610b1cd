#include "baselines/verdict/gate/renames.hpp"

#include <algorithm>
#include <queue>

#include "baselines/record/case_name.hpp"

namespace perfcheck {
namespace {

bool renames_a_family(const case_rename& rename) {
  return rename.from.ends_with('*') && rename.to.ends_with('*');
}

std::string stem_of(const std::string& pattern) { return pattern.substr(0, pattern.size() - 1); }

}  // namespace

rename_table::rename_table(std::vector<case_rename> renames, std::vector<test_names> versions,
                           const std::vector<traced_kernels>& kernels)
    : renames_(std::move(renames)), final_names_(renames_.size()), versions_(std::move(versions)) {
  for (std::size_t i = 0; i < renames_.size(); ++i) {
    const std::string& from = renames_[i].from;
    if (renames_a_family(renames_[i])) stem_sizes_.insert(from.size() - 1);
    (renames_a_family(renames_[i]) ? by_stem_[stem_of(from)] : by_name_[from]).push_back(i);
  }
  for (std::size_t i = renames_.size(); i-- > 0;) {
    if (!renames_a_family(renames_[i])) final_names_[i] = follow(renames_[i].to, i + 1).name;
  }
  follow_tests();
  for (auto version = kernels.rbegin(); version != kernels.rend(); ++version) {
    std::vector<std::string> cases;
    for (const auto& [name, footprint] : *version) cases.push_back(name);
    kernels_.add_older(*version, recorded_names(cases));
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

std::map<std::string, std::string> rename_table::recorded_names(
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

bool rename_table::were_namesakes(const std::string& one, const std::string& other) const {
  return one != other && std::ranges::any_of(versions_, [&](const test_names& tests) {
           return tests.contains(one) && tests.contains(other) && tests.at(one) == tests.at(other);
         });
}

rename_table::renamed_test rename_table::rename_test(const std::string& full,
                                                     const std::string& own,
                                                     const std::string& recorded) const {
  // A rename of the plain name to a full one is not about the namesake that has the plain name now.
  if (recorded == own || were_namesakes(recorded, full)) return {own, full};
  const std::string renamed_full = follow(full, 0).name;
  return {recorded, renamed_full == full ? recorded : renamed_full};
}

// From the newest version back. A test that is gone was moved to another file if a later one has
// its name, unless the two were ever seen side by side.
void rename_table::follow_tests() {
  std::map<std::string, std::set<std::string>> full_names;  // by today's name
  const auto name_today = [&](const renamed_test& test, const std::string& full) {
    for (const std::string& name : {test.identity, test.name}) {
      const auto later = tests_today_.find(name);
      if (later != tests_today_.end() &&
          std::ranges::none_of(full_names[later->second],
                               [&](const auto& other) { return were_namesakes(full, other); }))
        return later->second;
    }
    return full_names.contains(test.name) ? full : test.name;
  };
  std::set<std::string> shared_names;
  for (auto version = versions_.rbegin(); version != versions_.rend(); ++version) {
    const auto own_names = case_names_of(*version);
    std::vector<std::string> cases;
    cases.reserve(own_names.size());
    for (const auto& [full, own] : own_names) cases.push_back(own);
    const auto recorded = recorded_names(cases);
    std::map<std::string, std::string> found;
    for (const auto& [full, own] : own_names) {
      const renamed_test test = rename_test(full, own, recorded.at(own));
      const std::string name = name_today(test, full);
      found[test.identity] = found[test.name] = name;
      full_names[name].insert(full);
      renames_tests_ = renames_tests_ || own == full || name != own;
      other_names_.try_emplace(name, name == full ? version->at(full) : full);
      if (own == full) tests_today_.erase(*shared_names.insert(version->at(full)).first);
    }
    found.merge(tests_today_);
    tests_today_ = std::move(found);
  }
  // Nothing tells which namesake had the plain name in a run that records no tests.
  for (const std::string& name : shared_names) {
    if (full_names.contains(name)) tests_today_.try_emplace(name, name + "#earlier");
  }
}

std::string rename_table::today(const std::string& recorded) const {
  const auto test = tests_today_.find(recorded);
  return test == tests_today_.end() ? recorded : test->second;
}

std::string rename_table::current_name(const std::string& name) const {
  return today(follow(name, 0).name);
}

std::string rename_table::other_name(const std::string& current) const {
  const auto other = other_names_.find(current);
  return other == other_names_.end() ? kernels_.former_name(current) : other->second;
}

std::map<std::string, std::string> rename_table::current_names(
    const std::vector<std::string>& cases, const test_names& tests,
    const traced_kernels& kernels) const {
  std::map<std::string, std::string> names = recorded_names(cases);
  for (const auto& [full, own] : case_names_of(tests)) {
    if (!names.contains(own)) continue;
    const renamed_test test = rename_test(full, own, names[own]);
    names[own] = tests_today_.contains(test.identity) ? test.identity : test.name;
  }
  for (auto& [own, name] : names) name = today(name);
  for (const auto& [own, footprint] : kernels) {
    if (names.contains(own)) names[own] = kernels_.name_today(names[own], footprint);
  }
  return names;
}

std::map<std::string, std::string> rename_table::current_names(const run_record& run) const {
  std::vector<std::string> cases = run.details.unselected_cases;
  for (const case_result& each : run.cases) cases.push_back(each.name);
  return current_names(cases, run.details.tests, kernels_among(run.cases));
}

}  // namespace perfcheck
