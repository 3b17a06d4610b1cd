#include "app/workflows/paired/measure_pairs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <utility>

#include "app/workflows/paired/builds/same_code.hpp"
#include "baselines/formats/printed_unit.hpp"
#include "baselines/record/printed_values.hpp"
#include "baselines/verdict/gate/paired_rows.hpp"
#include "baselines/verdict/statistics/paired_schedule.hpp"
#include "harness/runner/card_lock.hpp"
#include "harness/runner/untimed_pass.hpp"
#include "reports/text/units.hpp"
#include "support/console.hpp"
#include "support/hash.hpp"
#include "support/interrupt.hpp"
#include "support/stopwatch.hpp"

namespace perfcheck {
namespace {

pairing_limits requested_limits(const paired_request& request) {
  const round_limits asked = requested_rounds(request.measure, {});
  pairing_limits limits{.budget_seconds = asked.budget_seconds};
  if (asked.exact_rounds) limits.first_pairs = *asked.exact_rounds;
  return limits;
}

// Two measurements that advance together.
class pair_of_measurements {
 public:
  pair_of_measurements(const built_side& baseline, const built_side& candidate,
                       const device& target, const measure_settings& settings,
                       const rename_table& renames)
      : sides_{&baseline, &candidate},
        runs_{measurement{baseline.cases, target, settings},
              measurement{candidate.cases, target, settings}},
        names_{current_names(baseline.cases, renames), current_names(candidate.cases, renames)},
        coin_(settings.seed) {}

  std::set<std::string> all_names() const {
    std::set<std::string> names;
    for (const std::size_t side : {0, 1}) {
      for (const suite_case& each : sides_[side]->cases.cases)
        names.insert(current_name(side, each.name));
    }
    return names;
  }

  // Those of `names` that still run on both sides.
  std::set<std::string> running(std::set<std::string> names) const {
    for (const std::size_t side : {0, 1}) {
      std::set<std::string> good;
      for (const case_result& each : runs_[side].cases()) {
        if (each.status == case_status::ok) good.insert(current_name(side, each.name));
      }
      std::erase_if(names, [&](const std::string& name) { return !good.contains(name); });
    }
    return names;
  }

  void measure(int index, const std::set<std::string>& names) {
    for (const std::size_t side : order_of_pair(index)) {
      const std::vector<std::string> own = own_names(side, names);
      if (!own.empty()) runs_[side].measure_round(index, own);
    }
  }

  void take_untimed_pass(const working_tree& tree, const std::vector<std::string>& common) {
    for (const std::size_t side : {0, 1})
      files_[side] = runs_[side].take_untimed_pass(own_names(side, same_code_));
    check_own_code(tree, files_of(*sides_[0], files_[0]), files_of(*sides_[1], files_[1]), common);
  }

  // Of the worst rows, where that takes a process for each case.
  void take_missing_footprints(const gate_policy& policy) {
    constexpr std::size_t most_cases = 10;
    const paired_runs runs = result(false);
    std::vector<case_verdict> rows = judge_paired(runs, policy).rows;
    std::erase_if(rows, [](const case_verdict& row) {
      return row.verdict != verdict_kind::regressed || !row.metric.is_time() || !row.change ||
             (row.baseline_footprint && row.candidate_footprint);
    });
    std::ranges::stable_sort(rows, std::greater{}, &case_verdict::change);
    std::set<std::string> names;
    for (std::size_t i = 0; i < std::min(rows.size(), most_cases); ++i) names.insert(rows[i].name);
    for (const std::size_t side : {0, 1}) runs_[side].take_whole_footprints(own_names(side, names));
  }

  // The first pair, watched, so that a program with the same code needs no other process. Returns
  // the cases that need no more.
  const std::set<std::string>& settle_same_code(const working_tree& tree,
                                                const gate_policy& policy) {
    std::set<std::string> others = all_names();
    for (const std::size_t side : order_of_pair(0)) {
      const std::vector<std::string> own = own_names(side, others);
      if (!own.empty()) runs_[side].measure_watched_round(own);
    }
    const std::set<std::size_t> programs =
        programs_with_same_code(tree, files_of(*sides_[0], runs_[0].watched_files()),
                                files_of(*sides_[1], runs_[1].watched_files()));
    std::set<std::string> names;
    for (const suite_case& each : sides_[1]->cases.cases) {
      if (programs.contains(each.program)) names.insert(current_name(1, each.name));
    }
    same_code_ = agreeing_cases(result(false), policy, std::move(names));
    for (const std::string& name : same_code_) others.erase(name);
    for (const std::size_t side : {0, 1}) runs_[side].forget_watched_times(own_names(side, others));
    measure(0, others);
    return same_code_;
  }

  // With their inputs, which only count if both sides' are known.
  paired_runs whole_result(bool finished, const working_tree& tree) const {
    paired_runs runs = result(finished);
    for (const std::size_t side : {0, 1}) {
      run_record& run = side == 0 ? runs.baseline : runs.candidate;
      const built_side& own = *sides_[side];
      const built_place* place = own.build ? &own.build->place : nullptr;
      if (are_all_known(files_[1 - side])) record_inputs(run, files_[side], tree, place);
      if (own.is_working_tree) check_run_of_tree(run, files_[side], tree, place);
    }
    return runs;
  }

  paired_runs result(bool finished) const {
    const std::string id = random_id();
    const auto run_of = [&](std::size_t side) {
      run_record run = runs_[side].result(finished);
      set_source_state(run.header, sides_[side]->source);
      run.header.purpose = run_purpose::paired;
      run.header.pairing = run_pairing{id, side == 0, sides_[1 - side]->source.commit};
      return run;
    };
    paired_runs runs{run_of(0), run_of(1), same_code_};
    align_printed_cases(runs);
    return runs;
  }

 private:
  // A coin orders every other pair, and the next is its mirror: whatever favours the first or the
  // second process of a pair then cancels out.
  std::array<std::size_t, 2> order_of_pair(int index) {
    if (std::exchange(index_, index) != index) first_ = index % 2 == 0 ? coin_() % 2 : 1 - first_;
    return {first_, 1 - first_};
  }

  void align_printed_cases(paired_runs& runs) const {
    std::map<std::string, case_result*> printed;
    for (case_result& each : runs.candidate.cases) {
      if (each.method.is_printed()) printed[current_name(1, each.name)] = &each;
    }
    for (case_result& before : runs.baseline.cases) {
      const auto after = printed.find(current_name(0, before.name));
      if (after == printed.end()) continue;
      express_as_rate(before, after->second->method);
      share_positions(before, *after->second);
    }
  }

  std::vector<std::string> own_names(std::size_t side, const std::set<std::string>& names) const {
    std::vector<std::string> own = sides_[side]->cases.case_names();
    std::erase_if(own, [&](const auto& name) { return !names.contains(current_name(side, name)); });
    return own;
  }

  // A program may report a case that it did not list.
  const std::string& current_name(std::size_t side, const std::string& name) const {
    return names_[side].contains(name) ? names_[side].at(name) : name;
  }

  std::array<const built_side*, 2> sides_;
  std::array<measurement, 2> runs_;
  std::array<std::map<std::string, std::string>, 2> names_;  // after the renames
  std::array<std::vector<used_files>, 2> files_;
  std::set<std::string> same_code_;
  std::mt19937 coin_;
  std::size_t first_ = 0;
  int index_ = -1;  // of the pair that `first_` is for
};

// `take_first_pair` returns the cases that need no more.
void measure_until_settled(pair_of_measurements& both, const pairing_limits& limits,
                           const pairing_goal& goal,
                           const std::function<std::set<std::string>()>& take_first_pair,
                           const std::function<void()>& take_untimed_pass) {
  paired_schedule schedule{limits};
  std::set<std::string> names = both.all_names();
  print_note(fmt::format("measuring {} in pairs of rounds", counted(names.size(), "case")));
  std::optional<progress_bar> progress{std::in_place};  // of the pairs that every case gets
  while (!names.empty()) {
    if (progress) {
      progress->show(1.0 * schedule.pairs() / limits.first_pairs,
                     fmt::format("pair {}/{}", schedule.pairs() + 1, limits.first_pairs));
    }
    const std::size_t count = names.size();
    const auto take_pair = [&] {
      if (schedule.pairs() > 0) return both.measure(schedule.pairs(), names);
      for (const std::string& name : take_first_pair()) names.erase(name);
    };
    schedule.count_pair(seconds_of(take_pair), count);
    // Early, as a footprint's counters may be gated.
    if (schedule.pairs() == 1) take_untimed_pass();
    names = both.running(std::move(names));
    if (!schedule.is_look()) continue;
    progress.reset();

    const paired_runs so_far = both.result(false);
    names = schedule.worth_more_pairs(
        names, undecided_cases(so_far, goal.policy, goal.suspected, goal.only_metric));
    if (!names.empty()) {
      print_note(fmt::format("after {} pairs, more for {}{}", schedule.pairs(),
                             counted(names.size(), "case"),
                             names.size() > 3 ? "" : fmt::format(": {}", fmt::join(names, ", "))));
    }
  }
}

}  // namespace

void check_paired_request(const paired_request& request, const project_config& config) {
  requested_limits(request);
  requested_settings(request.measure, config);
}

std::vector<std::string> common_libraries_for(const project& here, const paired_request& request) {
  std::vector<std::string> patterns = request.rules.value_or(here.config).common_libraries;
  patterns.insert(patterns.end(), request.common_libraries.begin(), request.common_libraries.end());
  return patterns;
}

paired_runs measure_pairs(const project& here, const built_side& baseline,
                          const built_side& candidate, const device& target,
                          const paired_request& request, const pairing_goal& goal) {
  const working_tree tree{here};
  const card_lock turn{target};
  const interrupt_scope interrupts;
  // A watched program gets a copy of a linked file before it can write to the user's.
  const auto has_links = [](const built_side& side) {
    return side.build && !side.build->place.record.at(place_ledger::linked).empty();
  };
  measure_settings settings = requested_settings(request.measure, here.config);
  heed_policy(settings, goal.policy);
  for (const built_side* side : {&baseline, &candidate}) {
    if (has_links(*side))
      take_untimed_pass(
          side->cases, side->cases.cases, [](auto&) { return false; }, target,
          settings.timeout_seconds);
  }
  pair_of_measurements both{baseline, candidate, target, settings,
                            renames_between(baseline.cases, candidate.cases, goal.policy)};
  const auto keep = [&](bool finished) {
    paired_runs runs = both.whole_result(finished, tree);
    if (!request.skip_storing) keep_runs(here, {runs.baseline, runs.candidate});
    return runs;
  };
  try {
    // A commit is measured against itself to see the noise, and the same code gets no footprints.
    const bool measures_all =
        request.measures_all || request.measure.rounds || !baseline.build ||
        (goal.only_metric && goal.only_metric->is_footprint_counter()) ||
        (baseline.source.commit == candidate.source.commit && !candidate.source.dirty);
    measure_until_settled(
        both, requested_limits(request), goal,
        [&] {
          if (!measures_all) return both.settle_same_code(tree, goal.policy);
          both.measure(0, both.all_names());
          return std::set<std::string>{};
        },
        [&] { both.take_untimed_pass(tree, common_libraries_for(here, request)); });
    both.take_missing_footprints(goal.policy);
  } catch (const interrupted_error&) {
    keep(false);
    throw;
  }
  return keep(true);
}

}  // namespace perfcheck
