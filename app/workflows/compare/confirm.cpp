#include "app/workflows/compare/confirm.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "baselines/store/database.hpp"
#include "baselines/verdict/gate/decision.hpp"
#include "harness/runner/linked_binaries.hpp"
#include "reports/comparison/notes.hpp"
#include "support/console.hpp"
#include "support/environment.hpp"

namespace perfcheck {
namespace {

using rows_by_baseline = std::map<std::string, std::vector<const case_verdict*>>;

// The candidate's own card if it is here, else another of its model.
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

// A commit alone does not say what a run with uncommitted changes measured.
bool has_binaries_of(const project& here, const built_side& side, const run_header& measured) {
  const database results = database::open_for_reading(here.database_path);
  const auto built = hash_binaries(side.cases.programs);
  for (const stored_run& run : results.runs()) {
    if (run.header.id != measured.id) continue;
    for (const auto& [name, hash] : results.details(run).binaries) {
      if (built.contains(name) && built.at(name) != hash) return false;
    }
  }
  return true;
}

// Measures the suspect rows of one GPU model. What it cannot do, it throws as `user_error`.
class confirmation {
 public:
  confirmation(const project& here, const run_header& candidate, const paired_request& request)
      : here_(here),
        request_(request),
        target_(device_to_confirm_on(candidate, request.measure)),
        builds_(here, target_.model) {
    database::check_before_writing(here.database_path);
    const source_state tree = read_source_state(here);
    const bool is_here = tree.commit == candidate.commit && tree.dirty == candidate.dirty;
    if (is_here) {
      candidate_ = side_of_working_tree(here, request.measure, target_);
    } else if (!candidate.dirty) {
      candidate_ = side_of_commit(here, builds_, candidate.commit, request.measure, target_);
    }
    if (candidate.dirty && !(is_here && has_binaries_of(here, candidate_, candidate))) {
      throw user_error("the candidate had uncommitted changes, and this tree has changed since");
    }
  }

  // Returns a note on what was done.
  std::string settle(const std::string& commit, const std::vector<const case_verdict*>& rows,
                     const gate_policy& policy) const {
    std::set<std::string> names;
    pairing_goal goal{policy};
    for (const case_verdict* row : rows) {
      names.insert(row->name);
      goal.suspected.emplace(row->name, slowdown_to_rule_out(*row));
    }
    built_side baseline = side_of_commit(here_, builds_, commit, request_.measure, target_);
    built_side candidate = candidate_;
    keep_only_cases(baseline, names, policy);
    keep_only_cases(candidate, names, policy);
    if (baseline.cases.cases.empty() || candidate.cases.cases.empty()) {
      throw user_error("the benchmarks of perfcheck.toml do not have these cases on both sides");
    }

    const paired_runs runs = measure_pairs(here_, baseline, candidate, target_, request_, goal);
    if (!runs.disturbance().empty()) throw user_error("it was disturbed: " + runs.disturbance());
    return notes::confirmed(names.size(), commit, target_.id);
  }

 private:
  const project& here_;
  const paired_request& request_;
  device target_;
  build_cache builds_;
  built_side candidate_;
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
    const confirmation pairs{here, candidate, request};
    for (const auto& group : suspects) {
      note_failure([&] { told.push_back(pairs.settle(group.first, group.second, policy)); });
    }
  });
  return told;
}

}  // namespace

comparison confirm_comparison(const project& here, comparison stored, const compare_request& asked,
                              const paired_request& request) {
  check_paired_request(request, here.config);
  std::map<std::string, std::vector<std::string>> told;  // by GPU model
  for (const platform_comparison& platform : stored.platforms) {
    rows_by_baseline suspects;
    for (const case_verdict& row : stored.cases) {
      if (row.gpu == platform.gpu && needs_pairs(row, asked.policy.strict))
        suspects[row.baseline_commit].push_back(&row);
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
