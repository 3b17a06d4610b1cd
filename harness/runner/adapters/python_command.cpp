#include "baselines/model/case_metric.hpp"
#include "baselines/record/case_name.hpp"
#include "harness/runner/adapters/program_kinds.hpp"
#include "harness/runner/adapters/python_program.hpp"
#include "harness/runner/benchmark_process.hpp"
#include "harness/runner/round_planning.hpp"
#include "harness/runner/traced_process.hpp"
#include "support/error.hpp"

namespace perfcheck {
namespace {

constexpr const char* no_python_cases =
    "the program gave no case. It must call perfcheck.measure or triton.testing.do_bench, or have "
    "a test that uses pytest's `benchmark` fixture; and it must keep PYTHONPATH, which `python -E` "
    "and `-I` do not";

bool is_test_id(const std::string& name) { return name.find(".py::") != std::string::npos; }

// A case's selector is the program's own name for it.
class python_command : public program_adapter {
 public:
  python_command(const benchmark_program& program, const device& target)
      : program_(program, target) {}

  // The run that shows the cases and the inputs, and fills the compilers' caches.
  void list(case_listing& listing, const listing_probe& probe) {
    file_watch watch;
    watch.sees_lookups = true;
    watch.forbids_writing = program_.program().forbids_writing;
    run_details details;
    python_pass pass = program_.run({.target = probe.target,
                                     .timeout_seconds = probe.timeout_seconds,
                                     .watch = &watch,
                                     .details = details},
                                    nullptr);
    listing.trial_uses = watch.uses();
    listing.trial.notes = details.notes;
    listing.traits.start_seconds = listing.trial.seconds = pass.seconds;
    if (!watch.uses().trespass.empty()) pass = {.failure = trespass_message(watch.uses())};
    if (pass.results.empty() && pass.failure.empty()) pass.failure = no_python_cases;
    listing.trial.failure = pass.failure;
    if (!pass.failure.empty())
      listing.cases.push_back({.name = name(), .selector = {""}, .listing_failure = pass.failure});

    test_names tests;
    for (const auto& [own, result] : pass.results) {
      if (is_test_id(own)) tests.emplace(own, plain_test_name(own));
    }
    const auto shown = case_names_of(tests);
    for (auto& [own, result] : pass.results) {
      result.name = name() + "/" + (shown.contains(own) ? shown.at(own) : own);
      if (shown.contains(own)) result.test_id = own;
      listed_workloads_[own] = result.workload;
      listing.cases.push_back({.name = result.name, .selector = {own}});
      listing.trial.cases.push_back(std::move(result));
    }
  }

  void run_round(const program_round& round, std::vector<suite_case> cases) const override {
    std::vector<case_plan> plan;
    for (const suite_case& entry : cases) {
      const case_result* so_far = round.result_so_far(entry.name);
      if (!entry.listing_failure.empty()) {
        round.on_result(failed_python_case(entry.name, round.target, entry.listing_failure));
      } else {
        plan.push_back(plan_next_round(entry, so_far));
        plan.back().reached_mhz = round.reached_mhz;
        plan.back().on_host = so_far != nullptr && so_far->kind == case_kind::host;
      }
    }
    if (plan.empty()) return;
    python_pass pass = program_.run(round, &plan);
    // As when an assertion at its end fails.
    if (!pass.failure.empty())
      round.on_result(failed_python_case(name(), round.target, pass.failure));
    for (const suite_case& entry : cases) {
      if (entry.listing_failure.empty()) round.on_result(result_of(entry, pass, round.target));
    }
  }

  footprint_pass take_footprints(const program_round& untimed,
                                 const std::vector<suite_case>& cases) const override {
    std::vector<case_plan> plan;
    plan.reserve(cases.size());
    for (const suite_case& each : cases) plan.push_back(plan_for_footprint(each));
    const temporary_folder scratch;
    const python_pass pass = program_.run(untimed, &plan, scratch.path());
    if (!pass.failure.empty()) throw user_error(pass.failure);
    auto found = footprints_by_name(trace_folders_in(scratch.path()));
    footprint_pass taken;
    for (const suite_case& each : cases) {
      const case_result result = result_of(each, pass, untimed.target);
      planned_footprint& own = found[each.selector.front()];
      if (result.status != case_status::ok || !own.footprint) {
        taken.failures[each.name] = !result.message.empty() ? result.message
                                    : !own.failure.empty()  ? own.failure
                                                            : "its trace lacks its range";
        continue;
      }
      // A framework's pool hides from the tracer what a call needs.
      const auto& counters = result.rounds.front().counters;
      if (const auto pooled = counters.find(allocated_metric.text()); pooled != counters.end())
        own.footprint->peak_device_bytes = pooled->second;
      taken.footprints[each.name] = std::move(*own.footprint);
    }
    return taken;
  }

  void prepare_for_plan(process_request& request) const override { program_.prepare(request); }

 private:
  const std::string& name() const { return program_.program().reading->name; }

  case_result result_of(const suite_case& entry, const python_pass& pass,
                        const device& target) const {
    const auto found = pass.results.find(entry.selector.front());
    if (found == pass.results.end()) {
      return failed_python_case(entry.name, target,
                                pass.failure.empty()
                                    ? "the program gave it once, and then not; a name must hold "
                                      "nothing that differs in each process"
                                    : pass.failure);
    }
    case_result result = found->second;
    result.name = entry.name;
    // Shapes that are drawn at random say nothing about the question.
    if (result.workload != listed_workloads_.at(found->first)) result.workload.clear();
    return result;
  }

  mutable python_program program_;
  std::map<std::string, std::string> listed_workloads_;
};

}  // namespace

std::optional<case_listing> open_python_command(listing_probe& probe) {
  const benchmark_program& program = probe.flagged.program;
  if (!program.reading || program.reading->kind != reading_kind::python) return std::nullopt;
  const auto adapter = std::make_shared<python_command>(program, probe.target);
  case_listing listing{
      .adapter = adapter,
      .traits = {.links_perfcheck = true, .watches_card = true, .runs_whole = true}};
  adapter->list(listing, probe);
  return listing;
}

}  // namespace perfcheck
