#include "baselines/record/inputs.hpp"

#include <algorithm>

#include "baselines/record/case_name.hpp"

namespace perfcheck {
namespace {

// Format 1 has this setting in a run without inputs whose `binaries` are not all of its code.
constexpr const char* unhashed_code_setting = "code_not_hashed";
constexpr const char* no_version = "none";

std::string version_against(const dependency& own, const dependency& other) {
  if (own.version.empty()) return own.digest;
  return own.version == other.version ? own.version + " (" + own.digest + ")" : own.version;
}

bool binaries_hold_all_code(const run_details& run) {
  return !run.binaries.empty() && run.workloads.empty() &&
         !run.settings.contains(unhashed_code_setting);
}

bool all_inputs_match(const run_details& part, const run_details& whole, const auto& are_same) {
  const auto has_match = [&](const program_inputs& own) {
    return std::ranges::all_of(own.commands.empty() ? std::vector<std::string>{""} : own.commands,
                               [&](const std::string& command) {
                                 const program_inputs* other = inputs_of_case(whole, command);
                                 return other != nullptr && are_same(own, *other);
                               });
  };
  return !part.inputs.empty() && std::ranges::all_of(part.inputs, has_match);
}

}  // namespace

const program_inputs* inputs_of_case(const run_details& run, std::string_view case_name) {
  const program_inputs* found = nullptr;
  std::size_t longest = 0;
  for (const program_inputs& each : run.inputs) {
    if (each.commands.empty() && longest == 0) found = &each;
    for (const std::string& command : each.commands) {
      if (command.size() <= longest || !is_at_or_below(case_name, command)) continue;
      found = &each;
      longest = command.size();
    }
  }
  return found;
}

cause_list changed_dependencies(const program_inputs& baseline, const program_inputs& candidate) {
  const dependency absent{.version = no_version};
  auto all = baseline.dependencies;
  all.insert(candidate.dependencies.begin(), candidate.dependencies.end());
  cause_list changes;
  for (const bool packages : {true, false}) {
    for (const auto& [name, any] : all) {
      const bool was_there = baseline.dependencies.contains(name);
      const bool is_there = candidate.dependencies.contains(name);
      if (any.is_package != packages || (was_there != is_there && !packages)) continue;
      const dependency& before = was_there ? baseline.dependencies.at(name) : absent;
      const dependency& now = is_there ? candidate.dependencies.at(name) : absent;
      if (before == now) continue;
      changes.push_back({name, footprint_quantity::version, version_against(before, now),
                         version_against(now, before)});
    }
  }
  return changes;
}

cause_list changed_dependencies(const run_details& baseline, const run_details& candidate,
                                std::string_view case_name) {
  const program_inputs* before = inputs_of_case(baseline, case_name);
  const program_inputs* now = inputs_of_case(candidate, case_name);
  return before != nullptr && now != nullptr ? changed_dependencies(*before, *now) : cause_list{};
}

bool came_or_went(const footprint_cause& change) {
  const footprint_cause::value none{no_version};
  return change.baseline == none || change.candidate == none;
}

bool has_same_checkout(const run_details& part, const run_details& whole) {
  return all_inputs_match(part, whole, [](const program_inputs& one, const program_inputs& other) {
    return one.checkout == other.checkout;
  });
}

bool ran_same_code(const run_details& one, const run_details& other) {
  if (one.binaries != other.binaries) return false;
  if (binaries_hold_all_code(one) && binaries_hold_all_code(other)) return true;
  const auto are_same = [](const program_inputs& own, const program_inputs& theirs) {
    return own.checkout == theirs.checkout && changed_dependencies(own, theirs).empty();
  };
  return one.workloads == other.workloads && all_inputs_match(one, other, are_same) &&
         all_inputs_match(other, one, are_same);
}

}  // namespace perfcheck
