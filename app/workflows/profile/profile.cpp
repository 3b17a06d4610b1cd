#include "app/workflows/profile/profile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <filesystem>

#include "app/project/work_folder.hpp"
#include "app/workflows/inputs/stale_code.hpp"
#include "app/workflows/paired/measure_pairs.hpp"
#include "app/workflows/profile/nsight.hpp"
#include "baselines/footprint/causes.hpp"
#include "baselines/record/summaries.hpp"
#include "baselines/store/database.hpp"
#include "baselines/verdict/statistics/profile_changes.hpp"
#include "harness/runner/adapters/command_adapter.hpp"
#include "harness/runner/card_lock.hpp"
#include "harness/runner/profiled_case.hpp"
#include "harness/runner/profiled_command.hpp"
#include "harness/runner/untimed_pass.hpp"
#include "support/console.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"

namespace perfcheck {
namespace {

constexpr int most_profiled_samples = 10'000;

// Profiles the requested case, one side at a time.
class case_profiler {
 public:
  case_profiler(const project& here, const profile_request& request, device target);
  // Leaves the side with the one case, which goes by the candidate's name for it.
  void choose_case(built_side& side, const suite& candidate, const char* role) const;

  struct subject {
    const built_side& side;
    const char* role;
    std::optional<case_footprint> footprint;
    std::vector<used_files> files;
  };

  // Runs the case once, untimed.
  subject look_at(const built_side& side, const char* role, std::vector<std::string>& notes) const;
  case_profile profile(const subject& profiled, std::vector<std::string>& notes) const;

 private:
  case_profile profile_command(const subject& profiled, std::vector<std::string>& notes) const;
  case_profile profile_own_case(const subject& profiled, std::vector<std::string>& notes) const;
  // The tool's report, as it is kept; empty if there is none.
  std::string report_of(const process_request& command, const capture_scope& scope,
                        const subject& profiled, std::vector<std::string>& notes) const;
  case_result keep_result(const built_side& side, const profiled_case_settings& settings,
                          const std::string& profiler) const;

  const project& here_;
  const profile_request& request_;
  device target_;
  nsight_tool tool_;
  std::chrono::duration<double> timeout_;
};

constexpr std::chrono::minutes profiler_overhead{5};

// Names that differ only in what a file name cannot hold are told apart by a hash.
std::string report_stem(const std::string& case_name, const source_state& source,
                        const char* role) {
  std::string stem = case_name.substr(0, 100);
  std::replace_if(
      stem.begin(), stem.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return fmt::format("{}-{:.6}-{}{}", stem, hash_text(case_name), role,
                     source.commit == unspecified_key ? "" : "-" + source.commit.substr(0, 10));
}

std::vector<std::string> longest_kernels(const case_profile& profile,
                                         const std::vector<traced_sample>& samples) {
  constexpr std::size_t most_replayed = 4;
  std::map<std::string, std::string> symbols;
  for (const traced_sample& sample : samples) {
    for (const traced_operation& each : sample.operations) symbols[each.signature] = each.symbol;
  }
  std::vector<std::string> longest;
  for (const profiled_operation& each : profile.operations) {
    if (each.kind == operation_kind::kernel && longest.size() < most_replayed)
      longest.push_back(symbols[each.signature]);
  }
  return longest;
}

const suite_program& program_of(const built_side& side) {
  return side.cases.programs.at(side.cases.cases.front().program);
}

case_profiler::case_profiler(const project& here, const profile_request& request, device target)
    : here_(here),
      request_(request),
      target_(std::move(target)),
      tool_(request.tool, request.passed_variables),
      timeout_(requested_settings(request.measure, here.config).timeout_seconds) {
  if (!tool_.is_systems()) tool_.require();  // before any build
}

void case_profiler::choose_case(built_side& side, const suite& candidate, const char* role) const {
  refuse_failed_commands(side);
  keep_only_case(side, request_.case_name,
                 rename_table{here_.config.policy.renames,
                              {side.cases.tests},
                              {side.cases.kernels, candidate.kernels}});
  if (side.cases.cases.empty()) {
    throw user_error(fmt::format("the {} has no case named '{}' for {}; see `perfcheck list`", role,
                                 request_.case_name, target_.model));
  }
}

case_profile case_profiler::profile(const subject& profiled,
                                    std::vector<std::string>& notes) const {
  const built_side& side = profiled.side;
  const suite_program& owner = program_of(side);
  case_profile profile = owner.program.reading && !owner.traits.links_perfcheck
                             ? profile_command(profiled, notes)
                             : profile_own_case(profiled, notes);
  if (!tool_.is_systems() && request_.baseline.is_given()) {
    profile.counted_kernels = read_ncu_counters(tool_.raw_page_of(profile.report_file));
  } else if (!tool_.is_systems()) {
    profile.tool_output = tool_.summary_of(profile.report_file);
  }
  profile.footprint = profiled.footprint;
  profile.commit = side.source.commit;
  profile.dirty = side.source.dirty;
  return profile;
}

case_profiler::subject case_profiler::look_at(const built_side& side, const char* role,
                                              std::vector<std::string>& notes) const {
  const bool has_footprint =
      !target_.is_host && requested_settings(request_.measure, here_.config).takes_footprints;
  if (has_footprint) print_note(fmt::format("taking the {}'s footprint", role));
  untimed_findings found = take_untimed_pass(
      side.cases, side.cases.cases, [&](const suite_case&) { return has_footprint; }, target_,
      timeout_.count());
  for (const std::string& why : found.notes)
    notes.push_back(fmt::format("The {}'s synchronisations are unknown; {}.", role, why));
  auto own = found.footprints.extract(side.cases.cases.front().name);
  return {side, role, own ? std::optional{std::move(own.mapped())} : std::nullopt,
          std::move(found.files)};
}

case_profile case_profiler::profile_command(const subject& profiled,
                                            std::vector<std::string>& notes) const {
  const built_side& side = profiled.side;
  if (target_.is_host) throw user_error("a command's profile is of its GPU work; give it a GPU");
  print_note(fmt::format("tracing the {}", profiled.role));
  const benchmark_program& program = program_of(side).program;
  const std::vector<traced_sample> samples =
      trace_case_of_command(program, target_, side.cases.cases.front().name,
                            request_.samples.value_or(20), timeout_.count());
  case_profile profile = summarize_trace(samples, 1);
  profile.measured_ns = profile.span.ns - profile.gaps.ns;

  const temporary_folder scratch;
  process_request command =
      command_writing_to(program, target_, scratch.path() / "output", timeout_.count());
  *command.timeout += profiler_overhead;
  profile.report_file =
      report_of(command, {.is_whole_program = true, .kernels = longest_kernels(profile, samples)},
                profiled, notes);
  return profile;
}

case_profile case_profiler::profile_own_case(const subject& profiled,
                                             std::vector<std::string>& notes) const {
  const built_side& side = profiled.side;
  const temporary_folder scratch;
  // Nsight Compute would replay the kernels that read the clock, too.
  const profiled_case_settings settings{
      .samples = request_.samples.value_or(tool_.is_systems() ? 20 : 1),
      .hold = tool_.is_systems(),
      .timed = tool_.is_systems(),
      .results_file = scratch.path() / "results.jsonl"};
  process_request command =
      profiled_case_command(side.cases, side.cases.cases.front(), target_, settings);
  command.timeout =
      std::chrono::duration_cast<std::chrono::milliseconds>(timeout_ + profiler_overhead);

  case_profile profile;
  if (tool_.is_systems()) {
    print_note(fmt::format("tracing the {}", profiled.role));
    const std::vector<traced_sample> samples =
        trace_profiled_case(command, target_, settings.samples);
    const case_result measured = keep_result(side, settings, "the tracer");
    if (samples.empty())
      throw user_error(
          "its trace holds no sample; was the benchmark built with the CUDA toolkit's NVTX "
          "headers?");
    profile = summarize_trace(samples, measured.batch);
    profile.measured_ns = level_ns(measured);
  }
  profile.report_file = report_of(command, {.on_host = target_.is_host}, profiled, notes);
  if (!tool_.is_systems())
    keep_result(side, settings, "ncu, whose report is " + profile.report_file);
  return profile;
}

// The figures do not depend on Nsight Systems, so its failure is only a note.
std::string case_profiler::report_of(const process_request& command, const capture_scope& scope,
                                     const subject& profiled,
                                     std::vector<std::string>& notes) const {
  const temporary_folder scratch;
  std::filesystem::path captured;
  try {
    tool_.require();  // so as not to announce a tool that is absent
    print_note(fmt::format("profiling the {} under {}", profiled.role, request_.tool));
    captured = tool_.capture(command, scope, scratch.path());
  } catch (const user_error& cause) {
    if (!tool_.is_systems()) throw;
    notes.push_back(fmt::format("The {} has no report: {}.", profiled.role, cause.what()));
    return "";
  }
  const std::filesystem::path folder = request_.output_folder
                                           ? std::filesystem::absolute(*request_.output_folder)
                                           : work_folder(here_, "profiles");
  const std::filesystem::path report =
      folder / (report_stem(request_.case_name, profiled.side.source, profiled.role) +
                captured.extension().string());
  write_file(report, read_file(captured));
  return report;
}

case_result case_profiler::keep_result(const built_side& side,
                                       const profiled_case_settings& settings,
                                       const std::string& profiler) const {
  run_record run = read_profiled_case(side.cases, side.cases.cases.front(), target_, settings);
  set_source_state(run.header, side.source);
  keep_runs(here_, {run});
  const case_result& result = run.cases.at(0);
  if (result.status == case_status::ok) return result;
  throw user_error(fmt::format("{} {} under {}: {}", result.name,
                               result.status == case_status::failed ? "failed" : "was skipped",
                               profiler, result.message));
}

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
