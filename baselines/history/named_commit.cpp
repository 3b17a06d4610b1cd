#include "baselines/history/named_commit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "support/error.hpp"

namespace perfcheck {
namespace {

std::optional<std::string> stored_commit_like(const std::vector<stored_run>& runs,
                                              const std::string& ref) {
  constexpr std::size_t shortest_abbreviation = 4;
  std::set<std::string> found;
  for (const stored_run& run : runs) {
    const std::string& commit = run.header.commit;
    if (commit == ref) return commit;
    if (ref.size() >= shortest_abbreviation && commit.starts_with(ref)) found.insert(commit);
  }
  if (found.size() > 1) {
    throw user_error(
        fmt::format("{} stored commits start with '{}'; give more of it", found.size(), ref));
  }
  return found.empty() ? std::nullopt : std::optional{*found.begin()};
}

}  // namespace

bool names_a_branch(const history_source& source, const std::string& ref) {
  if (head_commit(source)) return source.git->is_branch(ref);
  return std::ranges::any_of(source.results.runs(),
                             [&](const stored_run& run) { return run.header.branch == ref; });
}

std::optional<std::string> pinned_commit(const history_source& source, const std::string& name) {
  const auto pins = source.results.pins();
  if (!pins.contains(name) || names_a_branch(source, name)) return std::nullopt;
  return pins.at(name);
}

std::optional<std::string> find_commit(const history_source& source, const std::string& ref) {
  if (auto commit = pinned_commit(source, ref)) return commit;
  if (source.git) {
    if (auto commit = source.git->resolve(ref)) return commit;
  }
  const std::vector<stored_run> runs = source.results.runs();
  if (!head_commit(source)) {
    for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
      const bool is_meant = run->header.branch == ref || ref == "HEAD";
      if (is_meant && run->header.purpose == run_purpose::ordinary) return run->header.commit;
    }
  }
  return stored_commit_like(runs, ref);
}

std::string commit_named(const history_source& source, const std::string& ref) {
  if (auto commit = find_commit(source, ref)) return *commit;
  throw user_error(
      source.git ? fmt::format("'{}' is no pinned baseline, git ref or stored commit; check its "
                               "spelling, or fetch it",
                               ref)
                 : fmt::format("'{}' is no pinned baseline, stored branch or stored commit; see "
                               "`perfcheck list`",
                               ref));
}

std::optional<std::string> head_commit(const history_source& source) {
  return source.git ? source.git->resolve("HEAD") : std::nullopt;
}

}  // namespace perfcheck
