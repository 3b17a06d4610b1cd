#include "harness/runner/adapters/library_footprints.hpp"

#include <algorithm>
#include <span>

#include "harness/runner/adapters/planned_process.hpp"
#include "harness/runner/round_planning.hpp"
#include "harness/runner/traced_process.hpp"
#include "harness/tracer/reader/trace_file.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace perfcheck {
namespace {

// Takes the first of these cases, and as many more as their process serves. Returns how many it
// took; 0 if one failed, or the trace is unsound and fewer must be tried.
std::size_t take_in_one_process(footprint_pass& pass, const flagged_program& flagged,
                                const program_round& untimed, std::span<const suite_case> cases) {
  std::vector<planned_case> pending;
  for (const suite_case& each : cases) pending.push_back({each.name, plan_for_footprint(each)});
  std::vector<case_result> results;
  program_round round = untimed;
  round.on_result = [&](case_result result) { results.push_back(std::move(result)); };
  const temporary_folder scratch;
  process_request request = flagged.command(round.target, {});
  const trace_folders folders = inject_tracer(request, trace_for_footprints, scratch.path());
  const process_end end = run_until_trouble(std::move(request), round, pending);
  if (end.phase.empty() && results.empty())
    throw user_error(lost_case(round, pending.front(), end).message);
  // After a fault, the trace lacks records.
  const bool has_failed = !results.empty() && results.back().status == case_status::failed;
  if (!end.phase.empty() || has_failed) {
    const case_result lost = has_failed ? results.back() : lost_case(round, pending.front(), end);
    pass.failures[lost.name] = lost.message;
    return 0;
  }

  std::vector<planned_footprint> found;
  try {
    found = footprints_of_plan(folders);
  } catch (const tracing_unavailable&) {
    throw;
  } catch (const user_error& cause) {
    if (cases.size() == 1) pass.failures[cases.front().name] = cause.what();
    return 0;
  }
  if (found.empty() || found.size() > results.size())
    throw user_error("its trace lacks perfcheck's NVTX ranges");
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (found[i].footprint) {
      pass.footprints[results[i].name] = std::move(*found[i].footprint);
    } else {
      pass.failures[results[i].name] = found[i].failure;
    }
  }
  return found.size();
}

}  // namespace

footprint_pass take_library_footprints(const flagged_program& flagged, const program_round& untimed,
                                       std::vector<suite_case> cases) {
  footprint_pass pass;
  // What follows a case that keeps memory is run in vain, so the next process tries fewer.
  for (std::size_t count = cases.size(); !cases.empty();) {
    count = std::min(count, cases.size());
    const std::size_t taken =
        take_in_one_process(pass, flagged, untimed, std::span{cases}.first(count));
    count = std::max<std::size_t>(1, taken == 0 ? count / 2 : 2 * taken);
    std::erase_if(cases, [&](const suite_case& each) {
      return pass.footprints.contains(each.name) || pass.failures.contains(each.name);
    });
  }
  return pass;
}

}  // namespace perfcheck
