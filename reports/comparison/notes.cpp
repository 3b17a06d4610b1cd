#include "reports/comparison/notes.hpp"

#include <fmt/format.h>

#include "reports/text/units.hpp"

namespace perfcheck::notes {

std::string ancestor_serves(const std::string& asked, const std::string& measured) {
  return fmt::format("{} changes only the gate in perfcheck.toml, so the runs of {} serve for it",
                     short_commit(asked), short_commit(measured));
}

std::string began_before_rewrite(const std::string& commit) {
  return fmt::format(
      "the branch no longer has {}, but a slowdown that began there lasts, so the runs from before "
      "the rewrite still count",
      short_commit(commit));
}

std::string branch_hides_pin(const std::string& name, const std::string& commit) {
  return fmt::format(
      "{0} means the branch, and not the pin of that name at {1}; drop the pin with `perfcheck "
      "baseline remove {0}`, and give it another name if you need it",
      name, short_commit(commit));
}

std::string idle_patterns(const std::vector<std::string>& patterns) {
  return fmt::format("no stored case matches '{}' in perfcheck.toml", fmt::join(patterns, "', '"));
}

std::string idle_metric_of(const std::string& pattern, const std::string& metric) {
  return fmt::format(
      "the [[accept]] of '{}' in perfcheck.toml does nothing: no such case has the metric '{}'",
      pattern, metric);
}

std::string changed_since(const std::string& commit,
                          const std::vector<environment_difference>& differences) {
  std::vector<std::string> changes;
  changes.reserve(differences.size());
  for (const environment_difference& each : differences) {
    changes.push_back(fmt::format("{} from {} to {}", each.what, each.baseline, each.candidate));
  }
  return fmt::format("changed since {}, the baseline of a regression: {}", short_commit(commit),
                     fmt::join(changes, "; "));
}

std::string confirmed(std::size_t cases, const std::string& commit, const std::string& card) {
  return fmt::format("{} measured again in pairs with {}, on {}", counted(cases, "case"),
                     short_commit(commit), short_card(card));
}

std::string not_confirmed(const std::string& cause) {
  return "not confirmed, so the stored verdict stands: " + cause;
}

}  // namespace perfcheck::notes
