#include "app/workflows/measure/measure_runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "app/workflows/inputs/run_inputs.hpp"
#include "app/workflows/inputs/stale_code.hpp"
#include "app/workflows/inputs/tree_build.hpp"
#include "app/workflows/measure/requested_programs.hpp"
#include "app/workflows/measure/run_keeping.hpp"
#include "baselines/store/database.hpp"
#include "harness/runner/card_lock.hpp"
#include "support/console.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/interrupt.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

shard_id parse_shard(const std::string& text) {
  shard_id shard{0, 0};
  const char* end = text.data() + text.size();
  const char* slash = std::from_chars(text.data(), end, shard.index).ptr;
  if (*slash != '/' || std::from_chars(slash + 1, end, shard.count).ptr != end || shard.index < 1 ||
      shard.index > shard.count || shard.count > most_shards) {
    throw user_error(fmt::format(
        "--shard takes I/N with I from 1 to N, such as 2/8, and N within the limit of {}; not {}",
        most_shards, text));
  }
  return shard;
}

suite discover_or_refuse(const std::vector<benchmark_program>& programs, const device& target,
                         const case_selection& selection, double timeout_seconds) {
  suite found = discover_suite(programs, target, selection, timeout_seconds);
  if (found.filter_matched) return found;
  if (!found.unselected.empty() && selection.filter.empty()) {
    throw user_error("the benchmarks' arguments leave no case to measure");
  }
  if (!found.unselected.empty()) {
    throw user_error(fmt::format("the filter {} matches none of the {} cases, such as {}",
                                 selection.filter, found.unselected.size(),
                                 found.unselected.front()));
  }
  throw user_error(target.is_host ? "the benchmarks have no host cases"
                                  : "the benchmarks have no GPU cases; try --device host");
}

struct measured_run {
  run_record run;
  std::exception_ptr interruption;
  std::vector<used_files> files;
  work_times times;
};

double quickest_start_seconds(const suite& cases) {
  double seconds = INFINITY;
  for (const suite_case& each : cases.cases)
    seconds = std::min(seconds, cases.programs[each.program].traits.start_seconds);
  return seconds;
}

std::vector<std::string> cases_of_first_round(int round, const suite& cases,
                                              const round_limits& limits) {
  std::vector<std::string> names;
  for (const suite_case& each : cases.cases) {
    if (round < limits.first_rounds(cases.programs[each.program].traits.start_seconds))
      names.push_back(each.name);
  }
  return names;
}

// The card's newest run, if that was of this very commit and was cut short.
std::optional<run_record> unfinished_run(const project& here, const source_state& source,
                                         const device& target, shard_id shard) {
  const database results = database::open_for_reading(here.database_path);
  const std::vector<stored_run> runs = results.runs();
  const auto newest = std::find_if(runs.rbegin(), runs.rend(), [&](const stored_run& each) {
    return each.header.card == target.id && each.header.shard == shard &&
           each.header.purpose == run_purpose::ordinary;
  });
  if (newest == runs.rend() || source.dirty || source.commit == unspecified_key)
    return std::nullopt;
  const run_header& header = newest->header;
  if (header.finished || header.dirty || header.commit != source.commit ||
      !header.disturbance.empty() || !newest->exclusion.empty())
    return std::nullopt;
  return results.load(*newest, run_detail::samples);
}

measured_run measure_rounds(const suite& cases, const device& target, measure_settings settings,
                            const round_limits& limits, const gate_policy& policy,
                            const std::function<void(measurement&)>& prepare) {
  round_schedule schedule{limits, policy, target.model, quickest_start_seconds(cases)};
  std::vector<std::string> names = cases.case_names();
  print_note(fmt::format("measuring {} {} on {}", names.size(),
                         names.size() == 1 ? "case" : "cases", target.model));
  progress_bar progress;
  double started = 0;
  settings.on_case = [&](const std::string& name) {
    const int round = schedule.rounds();
    const int rounds = std::max(schedule.first_rounds(), round + 1);
    const double within_round = started++ / static_cast<double>(names.size());
    progress.show((round + within_round) / rounds,
                  fmt::format("round {}/{}  {}", round + 1, rounds, name));
  };
  measurement underway{cases, target, settings};
  prepare(underway);
  std::vector<used_files> files;
  try {
    do {
      started = 0;
      schedule.count_round(seconds_of([&] { underway.measure_round(schedule.rounds(), names); }));
      names = schedule.rounds() < schedule.first_rounds()
                  ? cases_of_first_round(schedule.rounds(), cases, limits)
                  : schedule.worth_another_round(underway.cases());
    } while (!names.empty());
    progress.show(1, "inputs and footprints");
    files = underway.take_untimed_pass();
  } catch (const interrupted_error&) {
    return {underway.result(false), std::current_exception()};
  }
  run_record run = underway.result(true);
  // Further rounds are no setting: two runs that differ in them were measured alike.
  run.details.settings["rounds"] = std::to_string(schedule.first_rounds());
  return {std::move(run), nullptr, std::move(files), underway.times()};
}

void add_inputs(run_record& run, const std::vector<used_files>& files, const project& here) {
  const working_tree tree{here};
  record_inputs(run, files, tree);
  check_run_of_tree(run, files, tree);
  if (run.header.disturbance.empty())
    run.header.disturbance = why_stale(tree, files, here.config.common_libraries);
}

void tell_of_bundled_suite(const project& here, const measure_request& request) {
  if (!here.config.benchmarks.empty() || !request.executables.empty()) return;
  const std::string below = std::string{"*/"} + config_file_name;
  const std::vector<std::string> files =
      split(here.git ? here.git->output({"ls-files", "-z", "--", below}) : "", '\0');
  if (!files.empty()) {
    print_warning("this measures the bundled suite; for " + files.front() + ", run in its folder");
  } else {
    print_note(
        "this measures the bundled suite; for your own benchmarks, name them here or in the "
        "perfcheck.toml that `perfcheck init` writes");
  }
}

source_state build_from_known_source(const project& here, const run_request& request) {
  source_state source = read_source_state(here);
  build_project(here, request.measuring);
  if (request.branch) source.branch = *request.branch;
  if (source.commit == unspecified_key) {
    print_warning("this folder has no git commit, so the run is stored without one");
  }
  return source;
}

}  // namespace

void measure_runs(const project& here, const run_request& request,
                  const std::function<void(const run_record&)>& on_kept) {
  const shard_id shard = request.shard ? parse_shard(*request.shard) : shard_id{};
  const case_selection selection{request.measuring.filter,
                                 {shard, shard_times_beside(here.database_path)}};
  const round_limits limits = requested_rounds(request.measuring, here.config);
  const measure_settings settings = requested_settings(request.measuring, here.config);
  const std::vector<device> targets = requested_devices(request.measuring);
  if (!request.output) database::check_before_writing(here.database_path);
  tell_of_bundled_suite(here, request.measuring);
  source_state source = build_from_known_source(here, request);
  const auto programs = requested_programs(request.measuring, here.config, here.root);

  const interrupt_scope interrupts;
  std::vector<run_record> runs;
  std::string times_text;
  // One card after another: they share the host's memory, PCIe and power.
  for (const device& target : targets) {
    const card_lock turn{target};
    mark_if_moved(source, here);
    bool has_resumed = false;
    const auto resume = [&](measurement& underway) {
      if (!request.resumes) return;
      const auto earlier = unfinished_run(here, source, target, shard);
      has_resumed = earlier && underway.resume(*earlier);
      if (!has_resumed)
        print_note("no unfinished run of this commit, these programs and this card; starting anew");
    };
    auto [run, interruption, files, times] =
        measure_rounds(discover_or_refuse(programs, target, selection, settings.timeout_seconds),
                       target, settings, limits, here.config.policy, resume);
    if (run.cases.empty() && !interruption && shard.count == 1) {
      throw user_error(
          "the benchmarks listed cases, but measured none; a program that is no Google Benchmark "
          "or NVBench takes --read, or a [[command]] in perfcheck.toml");
    }
    set_source_state(run.header, source);
    if (const std::string typed = digest_of_typed(request.measuring.arguments); !typed.empty())
      run.details.settings[typed_arguments_setting] = typed;
    if (has_resumed && run.header.disturbance.empty()) {
      const std::string change = change_of_inputs_since(run, files, working_tree{here});
      if (!change.empty()) run.header.disturbance = change + " between the parts of a resumed run";
    }
    add_inputs(run, files, here);
    if (!interruption || !run.cases.empty()) {
      runs.push_back(std::move(run));
      keep_runs(here, runs, request.output);
      on_kept(runs.back());
      const bool has_executable =
          std::ranges::any_of(programs, [](auto& each) { return !each.reading; });
      if (interruption && has_executable && !request.output && !source.dirty)
        print_note("the same command with --resume goes on from here");
    }
    if (interruption) std::rethrow_exception(interruption);
    if (request.times) write_file(*request.times, times_text += text_of(times));
  }
}

}  // namespace perfcheck
