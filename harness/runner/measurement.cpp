#include "harness/runner/measurement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "baselines/record/printed_values.hpp"
#include "baselines/record/summaries.hpp"
#include "harness/case_messages.hpp"
#include "harness/runner/card_watch.hpp"
#include "harness/runner/linked_binaries.hpp"
#include "harness/runner/run_outline.hpp"
#include "harness/runner/untimed_pass.hpp"
#include "harness/runner/workload.hpp"
#include "support/secrets.hpp"

namespace perfcheck {

namespace {

// An autotuner may have chosen another in the untimed pass.
bool is_of_timed_kernel(const case_footprint& untimed, const case_result& result) {
  if (!result.footprint) return true;
  const auto shape_of = [](const case_footprint& footprint) {
    const kernel_launch& launch = footprint.kernels.front().launch;
    return std::tie(launch.grid, launch.block, launch.registers, launch.shared_bytes);
  };
  return shape_of(untimed) == shape_of(*result.footprint);
}

}  // namespace

struct measurement::state {
  suite offered;
  device target;
  measure_settings settings;
  run_record run = outline_run(offered, target);
  card_watch watch{target};
  binary_watch binaries{offered};
  work_clock clock;
  std::vector<used_files> watched;
  int rounds = 0;

  // The first results of the program that is running. Among all the others, each would move them.
  std::vector<case_result> fresh;

  const case_result* result_of(const std::string& name) const {
    const case_result* known = find_case(run.cases, name);
    return known != nullptr ? known : find_case(fresh, name);
  }

  void take_in_fresh() {
    const std::ptrdiff_t known = std::ssize(run.cases);
    std::ranges::move(std::exchange(fresh, {}), std::back_inserter(run.cases));
    std::ranges::inplace_merge(run.cases, run.cases.begin() + known, {}, &case_result::name);
  }

  std::vector<suite_case> due_cases(std::size_t program, const std::set<std::string>& names,
                                    int index) const {
    std::vector<suite_case> due;
    for (const suite_case& entry : offered.cases) {
      if (entry.program != program || !names.contains(entry.name)) continue;
      const case_result* so_far = result_of(entry.name);
      if (so_far == nullptr ||
          (so_far->status == case_status::ok &&
           std::ranges::count(so_far->rounds, index, &round_result::index) == 0))
        due.push_back(entry);
    }
    return due;
  }

  // What got no result was no case.
  void forget_unreported(const std::vector<suite_case>& tried) {
    for (const suite_case& entry : tried) {
      if (result_of(entry.name) != nullptr) continue;
      std::erase(run.details.planned_cases, entry.name);
      std::erase_if(offered.cases, [&](const suite_case& any) { return any.name == entry.name; });
    }
  }

  void look_for_rebuild() {
    if (const std::string& file = binaries.changed_file(); !file.empty())
      run.header.disturbance = "a rebuild of " + file + " during the run";
  }

  bool takes_footprints() const { return settings.takes_footprints && !target.is_host; }

  void keep_footprints(untimed_findings& found) {
    for (case_result& result : run.cases) {
      auto node = found.footprints.extract(result.name);
      if (node && is_of_timed_kernel(node.mapped(), result))
        result.footprint = std::move(node.mapped());
    }
    std::ranges::move(found.notes, std::back_inserter(run.details.notes));
    look_for_rebuild();
  }

  bool is_watched_throughout() const {
    return std::ranges::all_of(offered.cases, [&](const suite_case& each) {
      return offered.programs[each.program].traits.watches_card;
    });
  }

  void run_program(const suite_program& program, const std::vector<suite_case>& due, int index,
                   file_watch* files = nullptr) {
    if (!program.traits.watches_card)
      watch.log().observe_unwatched(program.program.path.filename());
    const auto look = [&] { watch.look_during_round(index, !program.traits.runs_whole); };
    clock.restart();
    program.adapter->run_round(
        {.target = target,
         .index = index,
         .seed = settings.seed,
         .timeout_seconds = settings.timeout_seconds,
         .reached_mhz = watch.log().reached_mhz(),
         .watch = files,
         .details = run.details,
         .short_rounds = settings.short_rounds,
         .result_so_far = [&](const std::string& name) { return result_of(name); },
         .on_start =
             [&](const std::string& name) {
               clock.share_out();
               if (settings.on_case) settings.on_case(name);
             },
         .on_tick = look,
         .on_card = [&](const card_report& report) { watch.log().observe(index, report); },
         .on_result =
             [&](case_result result) {
               look();
               clock.end_case(result.name);
               result.workload = workload_digest(program.program.workload, result.workload);
               auto& among = find_case(run.cases, result.name) != nullptr ? run.cases : fresh;
               merge_round(among, std::move(result), index);
             }},
        due);
    clock.share_out();
  }

  void run_watched(std::size_t position, const std::vector<suite_case>& due) {
    const suite_program& owner = offered.programs[position];
    file_watch files;
    files.sees_lookups = true;
    run_program(owner, due, 0, owner.traits.runs_whole ? nullptr : &files);
    if (!owner.traits.runs_whole && !files.uses().is_known) {
      fresh.clear();  // the watcher may have been in its way
      run_program(owner, due, 0);
    }
    file_uses& uses = watched.emplace_back(files_used_by(offered, position, files)).uses;
    if (const write_rule& forbids = owner.program.forbids_writing) {
      uses.is_known &= std::ranges::none_of(files.uses().written,
                                            [&](const auto& file) { return forbids(file, file); });
    }
  }

  void run_round(int index, const std::vector<std::string>& names, bool is_watched) {
    const std::set<std::string> wanted{names.begin(), names.end()};
    if (rounds == 0) watch.look_before_run(is_watched_throughout());
    rounds += rounds == 0 || index > 0 ? 1 : 0;
    for (std::size_t position = 0; position < offered.programs.size(); ++position) {
      const std::vector<suite_case> due = due_cases(position, wanted, index);
      if (due.empty()) continue;
      is_watched ? run_watched(position, due) : run_program(offered.programs[position], due, index);
      take_in_fresh();
      forget_unreported(due);
    }
    watch.look_after_round(index);
    look_for_rebuild();
  }
};

measurement::measurement(suite cases, device target, measure_settings settings)
    : state_(std::make_unique<state>(
          state{std::move(cases), std::move(target), std::move(settings)})) {}

measurement::~measurement() {
  for (const suite_program& each : state_->offered.programs) {
    if (each.adapter) each.adapter->end_rounds();
  }
}

bool measurement::resume(const run_record& earlier) {
  const auto question_of = [](const run_record& run) {
    std::map<std::string, std::string> variables = run.details.environment;
    std::erase_if(variables, [](const auto& each) { return !each.first.starts_with("CUDA_"); });
    return std::tuple{run.header.card,   run.header.driver,    run.header.shard,
                      run.header.filter, run.details.binaries, run.details.workloads,
                      variables};
  };
  run_record& run = state_->run;
  if (question_of(earlier) != question_of(run)) return false;
  for (const suite_case& each : state_->offered.cases) {
    const case_result* result = find_case(earlier.cases, each.name);
    // A command's results were thinned out when they were stored, but its failure stands.
    const bool is_of_command = state_->offered.programs[each.program].program.reading.has_value();
    if (result != nullptr && (!is_of_command || result->status == case_status::failed))
      run.cases.push_back(*result);
  }
  if (run.cases.empty()) return false;
  run.header.date = earlier.header.date + 1;  // no input may be newer than its first round
  run.details.environment.insert(earlier.details.environment.begin(),
                                 earlier.details.environment.end());
  run.details.notes.push_back("it goes on from the unfinished run " + earlier.header.id);
  return true;
}

void measurement::measure_round(int index, const std::vector<std::string>& names) {
  state_->run_round(index, names, false);
}

void measurement::measure_watched_round(const std::vector<std::string>& names) {
  state_->run_round(0, names, true);
}

const std::vector<used_files>& measurement::watched_files() const { return state_->watched; }

// A held sample has no time of the host's in it.
void measurement::forget_watched_times(const std::vector<std::string>& names) {
  std::set<std::string> slowed{names.begin(), names.end()};
  for (const suite_case& each : state_->offered.cases) {
    if (state_->offered.programs[each.program].traits.runs_whole) slowed.erase(each.name);
  }
  std::erase_if(state_->run.cases, [&](const case_result& each) {
    return each.status == case_status::ok && !each.held && slowed.contains(each.name);
  });
}

std::vector<used_files> measurement::take_untimed_pass(const std::vector<std::string>& settled) {
  std::vector<suite_case> good = state_->offered.cases;
  std::erase_if(good, [&](const suite_case& each) {
    const case_result* result = state_->result_of(each.name);
    return result == nullptr || result->status != case_status::ok;
  });
  const std::set<std::string> done{settled.begin(), settled.end()};
  std::set<std::size_t> spared;
  for (const suite_case& each : good) spared.insert(each.program);
  for (const suite_case& each : good) {
    if (!done.contains(each.name)) spared.erase(each.program);
  }
  std::erase_if(good, [&](const suite_case& each) { return spared.contains(each.program); });
  const auto has_footprint = [&](const suite_case& each) {
    const case_result& result = *state_->result_of(each.name);
    return state_->takes_footprints() &&
           (result.method.can_be_profiled() ||
            (state_->offered.programs[each.program].traits.marks_calls &&
             result.kind != case_kind::host));
  };
  untimed_findings found = perfcheck::take_untimed_pass(
      state_->offered, good, has_footprint, state_->target, state_->settings.timeout_seconds);
  state_->keep_footprints(found);
  std::ranges::copy_if(state_->watched, std::back_inserter(found.files),
                       [&](const used_files& each) { return spared.contains(each.position); });
  std::ranges::sort(found.files, {}, &used_files::position);
  return std::move(found.files);
}

void measurement::take_whole_footprints(const std::vector<std::string>& names) {
  std::vector<suite_case> chosen;
  for (const suite_case& each : state_->offered.cases) {
    const program_traits& traits = state_->offered.programs[each.program].traits;
    if (state_->takes_footprints() && !traits.links_perfcheck && !traits.runs_whole &&
        std::ranges::count(names, each.name) > 0) {
      chosen.push_back(each);
      std::ranges::find(state_->run.cases, each.name, &case_result::name)->footprint.reset();
    }
  }
  untimed_findings found = take_footprints_alone(state_->offered, chosen, state_->target,
                                                 state_->settings.timeout_seconds);
  state_->keep_footprints(found);
}

const std::vector<case_result>& measurement::cases() const { return state_->run.cases; }

work_times measurement::times() const {
  const suite& offered = state_->offered;
  work_times times;
  for (const suite_case& each : offered.cases) {
    const std::string program = shown_name(offered.programs[each.program].program);
    times[{program, offered.name_for_shards(each)}] += state_->clock.seconds_of(each.name);
  }
  return times;
}

run_record measurement::result(bool finished) const {
  state_->take_in_fresh();  // after an interruption
  run_record run = state_->run;
  run.header.finished = finished;
  run.details.tests = state_->offered.tests;
  run.details.settings["rounds"] = std::to_string(state_->rounds);
  run.details.settings["seed"] = std::to_string(state_->settings.seed);
  run.details.settings["timeout_seconds"] = fmt::format("{:g}", state_->settings.timeout_seconds);
  state_->watch.describe(run);
  for (case_result& result : run.cases) {
    if (result.status == case_status::ok && result.method.is_printed()) {
      const auto listed =
          std::ranges::lower_bound(state_->offered.cases, result.name, {}, &suite_case::name);
      describe_printed_case(result, listed->printed);
    }
    // The times of a case that failed in any round must never serve as a baseline.
    if (result.status != case_status::ok) {
      result.rounds.clear();
      result.footprint.reset();
    }
    result.median_ns = pooled_median_ns(result.rounds);
    result.message = without_secrets(std::move(result.message));
  }
  for (std::string& note : run.details.notes) note = without_secrets(std::move(note));
  return run;
}

}  // namespace perfcheck
