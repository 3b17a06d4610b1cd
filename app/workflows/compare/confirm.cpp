#include "app/workflows/compare/confirm.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "baselines/record/inputs.hpp"
#include "baselines/store/database.hpp"
#include "baselines/verdict/gate/decision.hpp"
#include "reports/comparison/notes.hpp"
#include "support/console.hpp"
#include "support/environment.hpp"

namespace perfcheck {
namespace {

using rows_by_baseline = std::map<std::string, std::vector<const case_verdict*>>;

// Measures the suspect rows of one GPU model. What it cannot do, it throws as `user_error`.
class confirmation {
 public:
  confirmation(const project& here, const run_header& candidate, const paired_request& request)
      : here_(here),
        candidate_(candidate),
        request_(request),
        target_(device_to_confirm_on(candidate, request.measure)),
        sides_(here, request.measure, target_) {
    database::check_before_writing(here.database_path);
    const database results = database::open_for_reading(here.database_path);
    for (const stored_run& run : results.runs()) {
      if (run.header.id == candidate.id) stored_ = results.details(run);
    }
    const source_state tree = read_source_state(here);
    is_in_tree_ = tree.commit == candidate.commit &&
                  (candidate.dirty ? has_edits_of(working_tree{here}, stored_) : !tree.dirty);
    if (candidate.dirty && !is_in_tree_) throw user_error(tree_has_changed);
  }

  // Returns a note on what was done.
  std::string settle(const std::string& commit, const std::vector<const case_verdict*>& rows,
                     const gate_policy& policy) {
    std::set<std::string> names;
    pairing_goal goal{policy};
    for (const case_verdict* row : rows) {
      names.insert(row->name);
      goal.suspected.emplace(row->name, slowdown_to_rule_out(*row));
    }
    // Only its own binaries tell that a dirty run and its pairs are of the same code.
    built_side candidate =
        is_in_tree_ ? sides_.of_working_tree(here_.config, candidate_.dirty ? "" : commit)
                    : sides_.of_commit(candidate_.commit, {});
    built_side baseline = sides_.of_commit(commit, candidate.asked);
    const rename_table renames = renames_between(baseline.cases, candidate.cases, policy);
    keep_only_cases(baseline, names, renames);
    keep_only_cases(candidate, names, renames);
    if (baseline.cases.cases.empty() || candidate.cases.cases.empty()) {
      throw user_error("the benchmarks of perfcheck.toml do not have these cases on both sides");
    }
    require_stored_workloads(candidate.cases);

    paired_request pairs = request_;
    pairs.measures_all = true;  // they are to explain what stored runs showed
    const paired_runs runs = measure_pairs(here_, baseline, candidate, target_, pairs, goal);
    if (!runs.disturbance().empty()) throw user_error("it was disturbed: " + runs.disturbance());
    if (!runs.were_watched())
      throw user_error("ptrace could not watch the programs, so both may have run the same code");
    if (candidate_.dirty && !stored_.inputs.empty() &&
        !has_same_checkout(runs.candidate.details, stored_))
      throw user_error(tree_has_changed);
    return notes::confirmed(names.size(), commit, target_.id);
  }

 private:
  static constexpr const char* tree_has_changed =
      "the candidate had uncommitted changes, and this tree has changed since";

  void require_stored_workloads(const suite& cases) const {
    for (const suite_case& each : cases.cases) {
      const benchmark_program& program = cases.programs[each.program].program;
      const auto stored = stored_.workloads.find(program.prefix + shown_name(program));
      if (stored == stored_.workloads.end() || stored->second == program.workload) continue;
      throw user_error(fmt::format(
          "the run gave {} another workload; pass the same arguments after `--`", stored->first));
    }
  }

  const project& here_;
  const run_header& candidate_;
  const paired_request& request_;
  device target_;
  side_maker sides_;
  run_details stored_;
  bool is_in_tree_ = false;
};

// Returns the notes for this GPU model.
std::vector<std::string> confirm_platform(const run_header& candidate,
                                          const rows_by_baseline& suspects, const project& here,
                                          const gate_policy& policy,
                                          const paired_request& request) {
  std::vector<std::string> told;
  const auto note_failure = [&](const auto& attempt) {
    try {
      attempt();
    } catch (const user_error& cause) {
      print_warning(told.emplace_back(notes::not_confirmed(cause.what())));
    }
  };
  note_failure([&] {
    confirmation pairs{here, candidate, request};
    for (const auto& group : suspects) {
      note_failure([&] { told.push_back(pairs.settle(group.first, group.second, policy)); });
    }
  });
  return told;
}

}  // namespace

device device_to_confirm_on(const run_header& candidate, const measure_request& request) {
  if (candidate.gpu == unspecified_key) {
    throw user_error("the results were imported without --gpu, so their GPU model is unknown");
  }
  std::vector<device> devices;
  if (request.device || environment_variable("PERFCHECK_DEVICE")) {
    devices = requested_devices(request);
  } else {
    devices = candidate.driver == host_driver ? std::vector{host_device()} : visible_gpus();
  }
  std::erase_if(devices, [&](const device& each) { return each.model != candidate.gpu; });
  if (devices.empty()) throw user_error("this node has no " + candidate.gpu + " to measure on");
  // Code can be slow under one driver alone, so another cannot clear it.
  if (candidate.driver != unspecified_key && devices.front().driver != candidate.driver) {
    throw user_error(fmt::format("the candidate was measured on driver {}, and this node has {}",
                                 candidate.driver, devices.front().driver));
  }
  const auto own = std::find_if(devices.begin(), devices.end(),
                                [&](const device& each) { return each.id == candidate.card; });
  return own == devices.end() ? devices.front() : *own;
}

comparison confirm_comparison(const project& here, comparison stored, const compare_request& asked,
                              const paired_request& request) {
  check_paired_request(request, here.config);
  std::map<std::string, std::vector<std::string>> told;  // by GPU model
  for (const platform_comparison& platform : stored.platforms) {
    rows_by_baseline suspects;
    for (const case_verdict& row : stored.cases) {
      if (row.gpu == platform.gpu && row.needs_pairs) suspects[row.baseline_commit].push_back(&row);
    }
    if (!suspects.empty())
      told[platform.gpu] =
          confirm_platform(*platform.candidate, suspects, here, asked.policy, request);
  }
  if (told.empty()) return stored;
  comparison result = compare_stored(here, database::open_for_reading(here.database_path), asked);
  for (platform_comparison& platform : result.platforms) {
    std::ranges::move(told[platform.gpu], std::back_inserter(platform.notes));
  }
  return result;
}

}  // namespace perfcheck
