#include "reports/comparison/notes.hpp"

#include <fmt/format.h>

#include <set>

#include "reports/text/units.hpp"

namespace perfcheck::notes {
namespace {

template <class Rule>
std::vector<Rule> rules_not_in(const std::vector<Rule>& base, std::vector<Rule> rules) {
  const std::set<Rule> known{base.begin(), base.end()};
  std::erase_if(rules, [&](const Rule& rule) { return known.contains(rule); });
  return rules;
}

std::string on_model(const std::string& gpu) { return gpu.empty() ? "" : " on " + gpu; }

}  // namespace

std::string ancestor_serves(const std::string& asked, const std::string& measured) {
  return fmt::format("{} changes only the gate in perfcheck.toml, so the runs of {} serve for it",
                     short_commit(asked), short_commit(measured));
}

std::string idle_patterns(const std::vector<std::string>& patterns) {
  return fmt::format("no stored case matches '{}' in perfcheck.toml", fmt::join(patterns, "', '"));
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

std::vector<std::string> policy_changes(const gate_policy& base, const gate_policy& ours) {
  std::vector<std::string> changes;
  for (const acceptance& added : rules_not_in(base.acceptances, ours.acceptances)) {
    changes.push_back(fmt::format("accepts {:g}% worse {} for {}{}: {}", added.size * 100,
                                  added.metric, added.pattern, on_model(added.gpu), added.reason));
  }
  for (const case_removal& added : rules_not_in(base.removals, ours.removals)) {
    changes.push_back(fmt::format("removes {}{}{}{}", added.pattern, on_model(added.gpu),
                                  added.reason.empty() ? "" : ": ", added.reason));
  }
  for (const case_rename& added : rules_not_in(base.renames, ours.renames)) {
    changes.push_back(fmt::format("renames {} to {}", added.from, added.to));
  }
  if (base.threshold != ours.threshold) {
    changes.push_back(fmt::format("changes the threshold from {:g}% to {:g}%", base.threshold * 100,
                                  ours.threshold * 100));
  }
  for (const threshold_rule& added : rules_not_in(base.thresholds, ours.thresholds)) {
    changes.push_back(fmt::format("sets the threshold of {}{} to {:g}%", added.pattern,
                                  on_model(added.gpu), added.threshold * 100));
  }
  for (const gated_counter& dropped : rules_not_in(ours.counters, base.counters)) {
    changes.push_back(fmt::format("changes or drops the gate on the counter {}", dropped.name));
  }
  for (const std::string& dropped : rules_not_in(ours.expected_gpus, base.expected_gpus)) {
    changes.push_back("no longer expects results from " + dropped);
  }
  if (base.strict && !ours.strict) changes.emplace_back("turns `strict` off");
  return changes;
}

}  // namespace perfcheck::notes
