#include "baselines/verdict/gate/stored_series.hpp"

#include <algorithm>
#include <map>

namespace perfcheck {
namespace {

constexpr int commits_of_a_lasting_workload = 3;

// By run: whether its workload had so many commits in a row, with no other between them.
std::vector<bool> find_lasting(std::span<const observation> runs,
                               std::span<const std::uint32_t> workloads,
                               std::span<const std::uint32_t> commits) {
  std::vector<bool> lasts;
  for (std::size_t first = 0, end = 1; first < runs.size(); first = end++) {
    int count = 1;
    for (; end < runs.size() && workloads[runs[end].series] == workloads[runs[first].series]; ++end)
      count += commits[runs[end].run] != commits[runs[end - 1].run] ? 1 : 0;
    lasts.resize(end, count >= commits_of_a_lasting_workload);
  }
  return lasts;
}

}  // namespace

std::vector<std::uint32_t> drop_side_trips(std::vector<observation>& runs,
                                           std::span<const std::uint32_t> workloads,
                                           std::span<const std::uint32_t> commits) {
  const std::vector<bool> lasts = find_lasting(runs, workloads, commits);
  std::map<std::uint32_t, std::size_t> first_with;
  std::uint32_t followed = 0;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const std::uint32_t own = workloads[runs[i].series];
    if (own == 0 || own == followed) continue;
    first_with.try_emplace(own, i);
    followed = own;
  }
  std::vector<std::uint32_t> kept;
  auto first_kept = runs.end();
  std::size_t start = followed == 0 ? 0 : first_with[followed];
  for (std::size_t i = runs.size(); i-- > 0;) {
    const std::uint32_t own = workloads[runs[i].series];
    if (own != 0 && own != followed) {
      if (i > start && !lasts[i]) continue;
      followed = own;
      start = first_with[own];
    }
    *--first_kept = runs[i];
    kept.push_back(followed);
  }
  runs.erase(runs.begin(), first_kept);
  std::ranges::reverse(kept);
  return kept;
}

}  // namespace perfcheck
