#include "baselines/record/acceptances.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

namespace perfcheck {
namespace {

// The number of fields that an edit left alone, or 0 if the two are unrelated. `perfcheck accept`
// dates each entry, so another date needs more to show that it is the same one.
int likeness_of(const acceptance& old, const acceptance& now) {
  const bool same_case = old.pattern == now.pattern;
  const bool same_size = old.size == now.size;
  const bool same_reason = old.reason == now.reason;
  const bool same_date = old.date == now.date;
  const bool is_edit = old.date && now.date ? same_date || (same_case && (same_size || same_reason))
                                            : same_case || same_reason;
  const std::array kept{same_case, same_size,          same_reason,
                        same_date, old.gpu == now.gpu, old.metric == now.metric};
  return is_edit ? static_cast<int>(std::ranges::count(kept, true)) : 0;
}

}  // namespace

std::vector<const acceptance*> former_versions(std::span<const acceptance> older,
                                               std::span<const acceptance> newer) {
  const std::set<acceptance> listed{newer.begin(), newer.end()};
  std::map<acceptance, const acceptance*> unedited;
  std::vector<const acceptance*> gone;
  for (const acceptance& each : older) {
    if (listed.contains(each)) {
      unedited.emplace(each, &each);
    } else {
      gone.push_back(&each);
    }
  }

  std::vector<const acceptance*> former(newer.size());
  std::multimap<int, std::pair<const acceptance*, std::size_t>, std::greater<>> edits;
  for (std::size_t i = 0; i < newer.size(); ++i) {
    if (const auto same = unedited.find(newer[i]); same != unedited.end()) {
      former[i] = same->second;
      continue;
    }
    for (const acceptance* old : gone) {
      if (const int likeness = likeness_of(*old, newer[i])) edits.insert({likeness, {old, i}});
    }
  }
  // An entry may be split into one for each case, GPU model or metric.
  std::set<std::tuple<const acceptance*, std::string, std::string, std::string>> taken;
  for (const auto& [likeness, edit] : edits) {
    const auto& [old, i] = edit;
    if (former[i] == nullptr &&
        taken.emplace(old, newer[i].pattern, newer[i].gpu, newer[i].metric.text()).second)
      former[i] = old;
  }
  return former;
}

}  // namespace perfcheck
