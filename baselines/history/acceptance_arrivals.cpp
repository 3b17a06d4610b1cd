#include "baselines/history/acceptance_arrivals.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "baselines/record/dates.hpp"

namespace perfcheck {
namespace {

using acceptance_list = std::vector<acceptance>;

// Cuts off the whole tables with which both versions start and end. Reading every version in full
// would take time with the square of their number.
void keep_differing_tables(std::string_view& older, std::string_view& newer) {
  const auto alike =
      static_cast<std::size_t>(std::ranges::mismatch(older, newer).in1 - older.begin());
  const std::size_t start = older.substr(0, alike).rfind("\n[") + 1;
  older.remove_prefix(start);
  newer.remove_prefix(start);
  const auto tail =
      std::mismatch(older.rbegin(), older.rend(), newer.rbegin(), newer.rend()).first.base();
  const std::size_t end = older.find("\n[", static_cast<std::size_t>(tail - older.begin()));
  if (end == std::string_view::npos) return;
  newer.remove_suffix(older.size() - end - 1);
  older = older.substr(0, end + 1);
}

// None if a version cannot be read, which then neither adds nor drops anything.
std::optional<acceptance_list> added_between(std::string_view older, std::string_view newer,
                                             const policy_file& file) {
  const auto added = [&](std::string_view before,
                         std::string_view after) -> std::optional<acceptance_list> {
    const auto had = file.read(before);
    auto has = file.read(after);
    if (!had || !has) return std::nullopt;
    const std::set<acceptance> known{had->begin(), had->end()};
    std::erase_if(*has, [&](const acceptance& each) { return known.contains(each); });
    return has;
  };
  std::string_view before = older;
  std::string_view after = newer;
  keep_differing_tables(before, after);
  // A cut through a text of several lines leaves pieces that are refused.
  const auto in_pieces = added(before, after);
  return in_pieces ? in_pieces : added(older, newer);
}

// Walks the versions from the newest back. Returns the first run whose commit git knows.
std::uint32_t trace_versions(std::vector<acceptance_arrival>& arrivals,
                             const acceptance_list& acceptances,
                             const std::vector<file_version>& versions, const policy_file& file) {
  auto first = static_cast<std::uint32_t>(versions.size());
  std::multimap<acceptance, acceptance_arrival*> traced;
  const std::string* newer = nullptr;
  for (; first > 0 && versions[first - 1] != nullptr; --first) {
    const std::string& text = *versions[first - 1];
    if (&text == newer) continue;
    const auto listed = newer == nullptr ? file.read(text) : added_between(text, *newer, file);
    if (!listed) continue;
    if (newer == nullptr) {
      const std::set<acceptance> known{listed->begin(), listed->end()};
      for (std::size_t i = 0; i < acceptances.size(); ++i) {
        if (known.contains(acceptances[i])) traced.emplace(acceptances[i], &arrivals[i]);
      }
    } else {
      for (const acceptance& added : *listed) {
        for (auto [each, end] = traced.equal_range(added); each != end; each = traced.erase(each))
          each->second->run = first;
      }
    }
    newer = &text;
  }
  for (const auto& [accepted, arrival] : traced) arrival->run = first;
  return first;
}

}  // namespace

std::vector<acceptance_arrival> find_arrivals(const acceptance_list& acceptances,
                                              const std::vector<run_header>& runs,
                                              const std::optional<repository>& git,
                                              const policy_file& file,
                                              const std::string& baseline_tip) {
  auto first_known = static_cast<std::uint32_t>(runs.size());
  std::vector<acceptance_arrival> arrivals(acceptances.size(), {first_known});
  if (arrivals.empty()) return arrivals;
  if (git) {
    std::vector<std::string> commits;
    commits.reserve(runs.size());
    for (const run_header& run : runs) commits.push_back(run.commit);
    first_known = trace_versions(arrivals, acceptances, git->versions_at(commits, file.path), file);
  }
  if (git && !baseline_tip.empty()) {
    const auto listed =
        file.read(git->file_at(baseline_tip, file.path).value_or("")).value_or(acceptance_list{});
    const std::set<acceptance> on_baseline{listed.begin(), listed.end()};
    for (std::size_t i = 0; i < arrivals.size(); ++i)
      arrivals[i].is_on_baseline = on_baseline.contains(acceptances[i]);
  }

  const timestamp_us now = current_time();
  for (std::size_t i = 0; i < arrivals.size(); ++i) {
    std::uint32_t& arrival = arrivals[i].run;
    const std::optional<timestamp_us>& date = acceptances[i].date;
    if (!date || (arrival != runs.size() && arrival != first_known)) continue;
    const auto is_later = [&](const run_header& run) {
      return run.date > *date && run.date <= now;
    };
    arrival = static_cast<std::uint32_t>(
        std::find_if(runs.begin(), runs.begin() + arrival, is_later) - runs.begin());
  }
  return arrivals;
}

}  // namespace perfcheck
