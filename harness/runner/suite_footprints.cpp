#include "harness/runner/suite_footprints.hpp"

#include <fmt/format.h>

#include "support/interrupt.hpp"

namespace perfcheck {

suite_footprints take_suite_footprints(const suite& offered, const std::vector<suite_case>& cases,
                                       const device& target, double timeout_seconds) {
  std::map<std::size_t, std::vector<suite_case>> by_program;
  for (const suite_case& each : cases) by_program[each.program].push_back(each);
  suite_footprints found;
  for (const auto& [position, own] : by_program) {
    const suite_program& owner = offered.programs[position];
    try {
      footprint_pass pass = owner.adapter->take_footprints(target, timeout_seconds, own);
      found.by_case.merge(pass.footprints);
      if (pass.failures.empty()) continue;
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
  return found;
}

}  // namespace perfcheck
