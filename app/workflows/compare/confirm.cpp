#include "app/workflows/compare/confirm.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/project/policy_source.hpp"
#include "baselines/store/database.hpp"
#include "baselines/verdict/outcome.hpp"
#include "baselines/verdict/paired.hpp"
#include "baselines/verdict/paired_override.hpp"
#include "harness/runner/linked_binaries.hpp"
#include "reports/text/units.hpp"
#include "support/console.hpp"
#include "support/environment.hpp"

namespace perfcheck {
namespace {

// A stored verdict to confirm, and the run that it was judged against.
struct doubted_row {
  case_verdict* verdict;
  run_header baseline;
};

using doubts_by_commit = std::map<std::string, std::vector<doubted_row>>;

doubts_by_commit doubts_on(const platform_comparison& platform, std::vector<case_verdict>& cases,
                           const std::vector<stored_run>& runs) {
  doubts_by_commit doubts;
  for (case_verdict& row : cases) {
    if (row.gpu != platform.gpu || row.paired || row.baseline_commit.empty()) continue;
    const auto baseline = std::find_if(runs.begin(), runs.end(), [&](const stored_run& run) {
      return run.header.id == row.baseline_run;
    });
    if (baseline != runs.end() && needs_pairs(row, baseline->header)) {
      doubts[row.baseline_commit].push_back({&row, baseline->header});
    }
  }
  return doubts;
}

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

// Measures the doubted rows of one GPU model. What it cannot do, it throws as `user_error`.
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
  std::string settle(const std::string& commit, const std::vector<doubted_row>& rows,
                     const gate_policy& policy) const {
    std::set<std::string> names;
    pairing_goal goal{without_spent_acceptances(here_, policy, commit)};
    for (const doubted_row& row : rows) {
      names.insert(row.verdict->name);
      if (const auto suspected = slowdown_to_rule_out(*row.verdict, policy)) {
        goal.suspected.emplace(row.verdict->name, *suspected);
      }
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
    for (const case_verdict& paired : judge_paired(runs.baseline, runs.candidate, goal.policy)) {
      for (const auto& [stored, stored_baseline] : rows) {
        if (stored->name != paired.name || stored->metric != paired.metric) continue;
        *stored = overridden_by_pairs(*stored, paired, stored_baseline, goal.policy);
      }
    }
    return fmt::format("{} measured again in pairs with {}, on {}", counted(names.size(), "case"),
                       short_commit(commit), short_card(target_.id));
  }

 private:
  const project& here_;
  const paired_request& request_;
  device target_;
  build_cache builds_;
  built_side candidate_;
};

void confirm_platform(platform_comparison& platform, const doubts_by_commit& doubts,
                      const project& here, const gate_policy& policy,
                      const paired_request& request) {
  const auto note_failure = [&](const auto& attempt) {
    try {
      attempt();
    } catch (const user_error& cause) {
      platform.notes.push_back(
          fmt::format("not confirmed, so the stored verdict stands: {}", cause.what()));
      print_warning(platform.notes.back());
    }
  };
  note_failure([&] {
    const confirmation pairs{here, *platform.candidate, request};
    for (const auto& doubt : doubts) {
      note_failure(
          [&] { platform.notes.push_back(pairs.settle(doubt.first, doubt.second, policy)); });
    }
  });
}

}  // namespace

comparison confirm_comparison(const project& here, comparison stored, const gate_policy& policy,
                              const paired_request& request) {
  check_paired_request(request, here.config);
  const std::vector<stored_run> runs = database::open_for_reading(here.database_path).runs();
  for (platform_comparison& platform : stored.platforms) {
    if (!platform.candidate) continue;
    const doubts_by_commit doubts = doubts_on(platform, stored.cases, runs);
    if (!doubts.empty()) confirm_platform(platform, doubts, here, policy, request);
  }
  decide_outcome(stored, policy.strict);
  return stored;
}

}  // namespace perfcheck
