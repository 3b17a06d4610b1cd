#include "harness/runner/suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "baselines/record/case_name.hpp"
#include "baselines/record/name_filter.hpp"
#include "harness/runner/linked_binaries.hpp"
#include "support/error.hpp"

namespace perfcheck {
namespace {

// The cases that a filter among the program's own arguments hides. They are not missing.
std::set<std::string> hidden_by_arguments(const case_listing& listed, const std::string& prefix) {
  std::set<std::string> names;
  for (const suite_case& any : listed.unfiltered_cases) names.insert(prefix + any.name);
  for (const suite_case& shown : listed.cases) names.erase(prefix + shown.name);
  return names;
}

void refuse_shared_names(const std::vector<suite_case>& sorted,
                         const std::vector<suite_program>& programs) {
  const auto first = std::adjacent_find(
      sorted.begin(), sorted.end(), [](auto& one, auto& next) { return one.name == next.name; });
  if (first == sorted.end()) return;
  const std::string one = programs[first->program].program.path;
  if (first->program == std::next(first)->program) {
    throw user_error(fmt::format("{} has two cases named {}; rename one", one, first->name));
  }
  if (programs[first->program].program.reading ||
      programs[std::next(first)->program].program.reading) {
    throw user_error(fmt::format(
        "two programs have a case named {}; give a [[command]] another `name`", first->name));
  }
  throw user_error(
      fmt::format("{} and {} both have a case named {}; give one a prefix in perfcheck.toml, as in "
                  "benchmarks = [{{ path = \"...\", prefix = \"other/\" }}]",
                  one, programs[std::next(first)->program].program.path.string(), first->name));
}

}  // namespace

const std::string& suite::name_for_shards(const suite_case& entry) const {
  const suite_program& owner = programs[entry.program];
  return owner.program.reading && !owner.traits.links_perfcheck ? owner.program.reading->name
                                                                : entry.name;
}

std::vector<std::string> suite::case_names() const {
  std::vector<std::string> names;
  names.reserve(cases.size());
  for (const suite_case& entry : cases) names.push_back(entry.name);
  return names;
}

suite discover_suite(const std::vector<benchmark_program>& programs, const device& target,
                     const case_selection& selection, double timeout_seconds) {
  const name_filter filter{selection.filter};
  if (!filter.fault().empty()) {
    throw user_error(
        fmt::format("--filter {} is no regular expression: {}", selection.filter, filter.fault()));
  }
  suite found{.selection = selection};
  std::vector<suite_case> offered;
  for (const benchmark_program& program : programs) {
    const case_listing listed = list_cases(program, target, timeout_seconds);
    if (listed.cases.empty() && !listed.traits.links_perfcheck && !listed.traits.runs_whole) {
      throw user_error(
          fmt::format("{} lists no cases; is it a benchmark? Any other program takes "
                      "--read, or a [[command]] in perfcheck.toml",
                      program.path.string()));
    }
    for (suite_case entry : listed.cases) {
      entry.name.insert(0, program.prefix);
      entry.program = found.programs.size();
      offered.push_back(std::move(entry));
    }
    for (const case_result& result : listed.trial.cases) {
      add_test(found.tests, result);
      if (result.footprint) found.kernels.emplace(result.name, *result.footprint);
    }
    std::ranges::copy(hidden_by_arguments(listed, program.prefix),
                      std::back_inserter(found.unselected));
    found.programs.push_back({program, listed.adapter, listed.traits, linked_libraries(program),
                              listed.trial.notes, listed.trial_uses});
  }
  std::stable_sort(offered.begin(), offered.end(),
                   [](auto& one, auto& other) { return one.name < other.name; });
  refuse_shared_names(offered, found.programs);

  for (suite_case& entry : offered) {
    // A filter goes on keeping a test that has got a namesake.
    const auto test = found.tests.find(entry.name);
    const bool kept = filter.keeps(entry.name) || !entry.listing_failure.empty() ||
                      (test != found.tests.end() && filter.keeps(test->second));
    found.filter_matched = found.filter_matched || kept;
    if (kept && selection.share.has(found.name_for_shards(entry))) {
      found.cases.push_back(std::move(entry));
    } else {
      found.unselected.push_back(std::move(entry.name));
    }
  }
  found.binaries = hash_binaries(found.programs);
  return found;
}

}  // namespace perfcheck
