#include "harness/runner/untimed_pass.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/interrupt.hpp"

namespace perfcheck {
namespace {

void add_footprints(untimed_findings& found, const suite_program& owner,
                    const std::function<footprint_pass()>& take) {
  try {
    footprint_pass pass = take();
    found.footprints.merge(pass.footprints);
    if (pass.failures.empty()) return;
    const auto& [name, why] = *pass.failures.begin();
    const std::size_t more = pass.failures.size() - 1;
    found.notes.push_back(fmt::format("no footprint of {}{}: {}", name,
                                      more == 0 ? "" : fmt::format(" and {} more", more), why));
  } catch (const interrupted_error&) {
    throw;
  } catch (const std::runtime_error& cause) {
    found.notes.push_back(
        fmt::format("no footprints of {}: {}", shown_name(owner.program), cause.what()));
  }
}

}  // namespace

used_files files_used_by(const suite& offered, std::size_t position, const file_watch& watch) {
  const suite_program& owner = offered.programs[position];
  used_files used{owner.program, owner.traits.runs_whole ? owner.trial_uses : watch.uses(),
                  position};
  if (!used.uses.trespass.empty()) used.uses.is_known = false;
  // Unwatched, these are all that is known.
  for (const auto& file : {owner.program.path, subject_of(owner.program)}) {
    if (is_regular_file(file)) used.uses.read.insert(canonical(file));
  }
  for (const auto& library : owner.libraries) used.uses.read.insert(weakly_canonical(library));
  return used;
}

untimed_findings take_untimed_pass(const suite& offered, const std::vector<suite_case>& cases,
                                   const std::function<bool(const suite_case&)>& has_footprint,
                                   const device& target, double timeout_seconds) {
  std::map<std::size_t, std::vector<suite_case>> by_program;
  for (const suite_case& each : cases) by_program[each.program].push_back(each);
  untimed_findings found;
  for (auto& [position, own] : by_program) {
    const suite_program& owner = offered.programs[position];
    // A command was watched in the run that showed its cases.
    file_watch watch;
    watch.forbids_writing = owner.program.forbids_writing;
    run_details unused;
    const program_round round{.target = target,
                              .timeout_seconds = timeout_seconds,
                              .is_timed = false,
                              .watch = owner.traits.runs_whole ? nullptr : &watch,
                              .details = unused};
    std::vector<suite_case> traced;
    std::ranges::copy_if(own, std::back_inserter(traced), has_footprint);
    if (!traced.empty())
      add_footprints(found, owner, [&] { return owner.adapter->take_footprints(round, traced); });
    std::erase_if(own, [&](const auto& each) { return found.footprints.contains(each.name); });
    if (round.watch != nullptr && !own.empty()) owner.adapter->run_round(round, own);

    found.files.push_back(files_used_by(offered, position, watch));
  }
  return found;
}

untimed_findings take_footprints_alone(const suite& offered, const std::vector<suite_case>& cases,
                                       const device& target, double timeout_seconds) {
  untimed_findings found;
  run_details unused;
  const program_round round{
      .target = target, .timeout_seconds = timeout_seconds, .is_timed = false, .details = unused};
  for (const suite_case& each : cases) {
    const suite_program& owner = offered.programs[each.program];
    add_footprints(found, owner, [&] { return owner.adapter->take_footprint_alone(round, each); });
  }
  return found;
}

}  // namespace perfcheck
