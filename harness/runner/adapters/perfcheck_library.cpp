#include <fmt/format.h>

#include "baselines/formats/record_reader.hpp"
#include "baselines/record/case_name.hpp"
#include "harness/runner/adapters/library_footprints.hpp"
#include "harness/runner/adapters/planned_process.hpp"
#include "harness/runner/adapters/program_kinds.hpp"
#include "harness/runner/benchmark_process.hpp"
#include "harness/runner/round_planning.hpp"
#include "support/files.hpp"

namespace perfcheck {
namespace {

class library_adapter : public program_adapter {
 public:
  library_adapter(flagged_program flagged, bool takes_turns) : flagged_(std::move(flagged)) {
    if (!takes_turns) room_.close();
  }

  void run_round(const program_round& round, std::vector<suite_case> cases) const override {
    shuffle_cases(cases, round.seed, round.index);
    std::vector<planned_case> pending;
    pending.reserve(cases.size());
    for (const suite_case& entry : cases) {
      case_plan next = plan_next_round(entry, round.result_so_far(entry.name));
      next.reached_mhz = round.reached_mhz;
      if (!round.is_timed) {
        next.samples = 1;
        next.verify = next.hold = next.timed = false;
      }
      pending.push_back({entry.name, std::move(next)});
    }
    while (!pending.empty()) run_process_of(round, pending);
  }

  footprint_pass take_footprints(const program_round& untimed,
                                 const std::vector<suite_case>& cases) const override {
    return take_library_footprints(flagged_, untimed, cases);
  }

  void end_rounds() const override { room_.clear(); }

 private:
  void run_process_of(const program_round& round, std::vector<planned_case>& pending) const {
    const std::size_t before = pending.size();
    // A first round may be the only one.
    waiting_room* const room = round.index > 0 ? &room_ : nullptr;
    const process_end end =
        run_until_trouble(flagged_.command(round.target, {}), round, pending, room);
    if (end.phase == capture_phase && pending.front().plan.capture) {
      // Many programs abort on any CUDA error, and capture forbids some calls that are fine.
      pending.front().plan.capture = false;
    } else if (end.phase == stream_0_phase && pending.front().plan.hold) {
      pending.front().plan.hold = false;
    } else if (!end.phase.empty()) {
      round.on_result(lost_case(round, pending.front(), end));
      pending.erase(pending.begin());
    } else if (pending.size() == before) {
      for (const planned_case& entry : pending) round.on_result(lost_case(round, entry, end));
      pending.clear();
    } else if (end.process.ending != process_ending::exited || end.process.code > 1) {
      // Its cases were measured and checked by then, so they stand. Status 1 says that one failed.
      round.add_note(fmt::format("after its last case, {} {}",
                                 flagged_.program.path.filename().string(),
                                 describe_ending(end.process)));
    }
  }

  flagged_program flagged_;
  mutable waiting_room room_;
};

// Nothing for a program that does not link perfcheck.
std::optional<run_details> opening_record(listing_probe& probe, file_watch* watch = nullptr) {
  if (!probe.ask(google_benchmark_list_flag, watch).succeeded() || !exists(probe.records_file()))
    return std::nullopt;
  const std::string text = read_file(probe.records_file());
  return std::get<run_record>(
             parse_record(text.substr(0, text.find('\n')), probe.flagged.program.path))
      .details;
}

std::vector<suite_case> cases_for(const device& target, const run_details& opening) {
  const registered_for unwanted = target.is_host ? registered_for::gpu : registered_for::host;
  std::vector<suite_case> cases;
  for (const std::string& name : opening.planned_cases) {
    if (registration_of(name) != unwanted)
      cases.push_back({.name = registered_case_name(name), .selector = {name}});
  }
  return cases;
}

}  // namespace

std::optional<case_listing> open_perfcheck_library(listing_probe& probe) {
  file_watch watch;
  const std::optional<run_details> opening =
      opening_record(probe, probe.target.is_host ? nullptr : &watch);
  if (!opening) return std::nullopt;
  // What one process writes as it starts or ends, another that waits may be relying on.
  const bool takes_turns = opening->settings.contains(turns_setting) && watch.uses().is_known &&
                           watch.uses().written == path_set{canonical(probe.records_file())};
  case_listing listing{.adapter = std::make_shared<library_adapter>(probe.flagged, takes_turns),
                       .traits = {.links_perfcheck = true,
                                  .watches_card = opening->settings.contains(pacing_setting),
                                  .start_seconds = probe.first_answer().seconds},
                       .cases = cases_for(probe.target, *opening)};
  if (const auto whole = without_google_benchmark_filter(probe.flagged)) {
    listing_probe again{*whole, probe.target, probe.timeout_seconds};
    listing.unfiltered_cases = cases_for(probe.target, opening_record(again).value_or(*opening));
  }
  return listing;
}

}  // namespace perfcheck
