#include "app/workflows/profile/profile.hpp"

#include <fmt/format.h>

#include "app/workflows/inputs/stale_code.hpp"
#include "app/workflows/paired/measure_pairs.hpp"
#include "app/workflows/profile/case_profiler.hpp"
#include "baselines/footprint/causes.hpp"
#include "baselines/store/database.hpp"
#include "baselines/verdict/statistics/profile_changes.hpp"
#include "harness/runner/card_lock.hpp"
#include "support/console.hpp"

namespace perfcheck {
namespace {

constexpr int most_profiled_samples = 10'000;

void check_profile_request(const profile_request& request, const device& target) {
  if (const int samples = request.samples.value_or(1);
      samples < 1 || samples > most_profiled_samples) {
    throw user_error(fmt::format("--samples must be from 1 to {}", most_profiled_samples));
  }
  if (request.measure.rounds.value_or(1) != 1) {
    print_warning("a profile is one round; --samples says how long it is");
  }
  for (const std::string& name : request.passed_variables) {
    if (name.find('=') != std::string::npos) {
      throw user_error("--env takes a variable's name alone; set it in the shell first");
    }
  }
  if (target.is_host && request.tool == "ncu") {
    throw user_error("Nsight Compute profiles kernels, and a host case has none");
  }
}

}  // namespace

profile_result profile_case(const project& here, const profile_request& request) {
  const device target = requested_device(request.measure);
  check_profile_request(request, target);
  database::check_before_writing(here.database_path);
  const case_profiler profiler{here, request, target};

  const source_state source = candidate_source(here, request.candidate);
  const requested_baseline old = resolve_baseline(here, request.baseline, source);
  side_maker sides{here, request.measure, target};
  built_side candidate = side_of_candidate(
      here, sides, request.candidate, request.baseline.is_built() ? old.commit : "", here.config);
  profiler.choose_case(candidate, candidate.cases, "candidate");
  std::optional<built_side> baseline;
  if (request.baseline.is_given()) {
    baseline = side_of_baseline(sides, request.baseline, old.commit, candidate, here.config.policy);
    profiler.choose_case(*baseline, candidate.cases, "baseline");
  }

  const card_lock turn{target};
  profile_result result{request.case_name, target.model, request.tool};
  const case_profiler::subject ours = profiler.look_at(candidate, "candidate", result.notes);
  std::optional<case_profiler::subject> theirs;
  if (baseline) {
    theirs.emplace(profiler.look_at(*baseline, "baseline", result.notes));
    check_own_code(working_tree{here}, files_of(*baseline, theirs->files),
                   files_of(candidate, ours.files),
                   common_libraries_for(here, {.common_libraries = request.common_libraries}));
    if (!are_all_known(ours.files) || !are_all_known(theirs->files))
      result.notes.emplace_back(
          "Both sides may have run the same code: ptrace could not watch them.");
  } else if (!candidate.build) {
    const std::string why = why_stale(working_tree{here}, ours.files, here.config.common_libraries);
    if (!why.empty()) throw unchecked_error(why);
  }
  result.candidate = profiler.profile(ours, result.notes);
  if (theirs) {
    result.baseline = profiler.profile(*theirs, result.notes);
    result.changes = changed_operations(*result.baseline, result.candidate);
    result.gaps_changed = gaps_differ(*result.baseline, result.candidate);
    result.span_changed = spans_differ(*result.baseline, result.candidate);
    result.call_changed = calls_differ(*result.baseline, result.candidate);
    result.counter_changes =
        changed_counters(result.baseline->counted_kernels, result.candidate.counted_kernels);
    if (result.baseline->footprint && result.candidate.footprint)
      result.causes = causes_between(*result.baseline->footprint, *result.candidate.footprint);
  }
  return result;
}

}  // namespace perfcheck
