#include "app/workflows/profile/profile.hpp"

#include <fmt/format.h>

#include "app/workflows/profile/case_profiler.hpp"
#include "baselines/footprint/causes.hpp"
#include "baselines/store/database.hpp"
#include "baselines/verdict/statistics/counter_changes.hpp"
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
  built_side candidate = side_of_candidate(here, request.candidate, request.measure, target);
  profiler.choose_case(candidate, "candidate");
  std::optional<built_side> baseline;
  if (request.baseline.is_given()) {
    baseline = side_of_baseline(here, request.baseline, old.commit, candidate, request.measure,
                                target, here.config.policy);
    profiler.choose_case(*baseline, "baseline");
    refuse_shared_library(here, *baseline, candidate, request.common_libraries);
  }

  // Both sides must be timed alike.
  const bool can_pace = !candidate.cases.has_unpaced_library() &&
                        !(baseline && baseline->cases.has_unpaced_library());
  const card_lock turn{target};
  profile_result result{request.case_name, target.model, request.tool};
  result.candidate = profiler.profile(candidate, "candidate", can_pace, result.notes);
  if (baseline) {
    result.baseline = profiler.profile(*baseline, "baseline", can_pace, result.notes);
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
