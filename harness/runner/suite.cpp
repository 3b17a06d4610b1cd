#include "harness/runner/suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "baselines/record/name_filter.hpp"
#include "harness/runner/case_listing.hpp"
#include "harness/runner/linked_binaries.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"

namespace perfcheck {
namespace {

// The cases that a filter among the program's own arguments hides. They are not missing.
std::vector<std::string> hidden_by_arguments(benchmark_program program, const device& target,
                                             const case_listing& listed) {
  const auto removed = std::erase_if(program.arguments, [&](const std::string& argument) {
    return listed.kind == program_kind::nvbench || argument.starts_with("--benchmark_filter");
  });
  if (removed == 0) return {};
  std::set<std::string> names;
  for (const suite_case& any : list_cases(program, target).cases)
    names.insert(program.prefix + any.name);
  for (const suite_case& shown : listed.cases) names.erase(program.prefix + shown.name);
  return {names.begin(), names.end()};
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
  throw user_error(
      fmt::format("{} and {} both have a case named {}; give one a prefix in perfcheck.toml, as in "
                  "benchmarks = [{{ path = \"...\", prefix = \"other/\" }}]",
                  one, programs[std::next(first)->program].program.path.string(), first->name));
}

}  // namespace

bool is_in_shard(const std::string& name, shard_id shard) {
  return static_cast<int>(hash_number(name) % shard.count) + 1 == shard.index;
}

std::vector<std::string> suite::case_names() const {
  std::vector<std::string> names;
  names.reserve(cases.size());
  for (const suite_case& entry : cases) names.push_back(entry.name);
  return names;
}

bool suite::has_unpaced_library() const {
  return std::ranges::any_of(cases, [&](const suite_case& each) {
    return programs[each.program].kind == program_kind::perfcheck &&
           !programs[each.program].can_pace;
  });
}

suite discover_suite(const std::vector<benchmark_program>& programs, const device& target,
                     const case_selection& selection) {
  const name_filter filter{selection.filter};
  if (!filter.fault().empty()) {
    throw user_error(
        fmt::format("--filter {} is no regular expression: {}", selection.filter, filter.fault()));
  }
  suite found{.selection = selection};
  std::vector<suite_case> offered;
  for (const benchmark_program& program : programs) {
    const case_listing listed = list_cases(program, target);
    if (listed.cases.empty() && listed.kind != program_kind::perfcheck) {
      throw user_error(fmt::format("{} lists no cases; is it a benchmark?", program.path.string()));
    }
    for (const suite_case& entry : listed.cases) {
      offered.push_back({program.prefix + entry.name, found.programs.size(), entry.selector});
    }
    for (std::string& name : hidden_by_arguments(program, target, listed)) {
      found.unselected.push_back(std::move(name));
    }
    found.programs.push_back({program, listed.kind, linked_libraries(program), listed.can_pace});
  }
  std::stable_sort(offered.begin(), offered.end(),
                   [](auto& one, auto& other) { return one.name < other.name; });
  refuse_shared_names(offered, found.programs);

  for (suite_case& entry : offered) {
    const bool kept = filter.keeps(entry.name);
    found.filter_matched = found.filter_matched || kept;
    if (kept && is_in_shard(entry.name, selection.shard)) {
      found.cases.push_back(std::move(entry));
    } else {
      found.unselected.push_back(std::move(entry.name));
    }
  }
  found.binaries = hash_binaries(found.programs);
  return found;
}

}  // namespace perfcheck
