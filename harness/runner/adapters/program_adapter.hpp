#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "baselines/model/card_report.hpp"
#include "baselines/model/command_outcome.hpp"
#include "baselines/model/run.hpp"
#include "harness/runner/benchmark_program.hpp"
#include "harness/runner/device.hpp"
#include "support/process.hpp"

namespace perfcheck {

struct suite_case {
  std::string name;         // as stored, with the program's prefix
  std::size_t program = 0;  // position in `suite::programs`
  // The arguments or the name by which the program knows it.
  std::vector<std::string> selector;
  // If not empty, the program failed before its cases were known, and this stands for them all.
  std::string listing_failure;
  value_context printed;  // of a case with several printed values
};

// What another tool's short rounds must not hide, and the cases that they have proved not to suit.
// Both sides of a pair share one, so that they are measured alike.
struct short_round_terms {
  double tolerance = 0.01;  // for a change of level
  std::set<std::string> gated_counters;
  std::set<std::string> heavy_cases;
};

// What one program's part of a round needs, and where its findings go. Names carry the prefix.
struct program_round {
  const device& target;
  int index = 0;
  std::uint32_t seed = 0;
  double timeout_seconds = 0;
  double reached_mhz = 0;
  bool is_timed = true;  // if not, each case runs as briefly as it can
  file_watch* watch = nullptr;
  run_details& details;  // gets what the program says of its environment
  std::shared_ptr<short_round_terms> short_rounds = std::make_shared<short_round_terms>();
  // Null at first.
  std::function<const case_result*(const std::string& name)> result_so_far =
      [](const std::string&) -> const case_result* { return nullptr; };
  std::function<void(const std::string& name)> on_start = [](const std::string&) {};
  std::function<void()> on_tick = [] {};  // often, while a case runs
  std::function<void(const card_report&)> on_card = [](const card_report&) {};
  std::function<void(case_result)> on_result = [](const case_result&) {};

  void add_note(const std::string& note) const;  // once a run
};

// What an untimed pass found out about some cases. Both maps go by their names.
struct footprint_pass {
  std::map<std::string, case_footprint> footprints;
  std::map<std::string, std::string> failures;
};

// What differs between the kinds of program, as far as the rest of perfcheck cares.
struct program_traits {
  bool links_perfcheck = false;  // it follows a plan, and has perfcheck's NVTX ranges
  bool watches_card = false;     // it looks for other processes between its samples
  bool runs_whole = false;       // every round runs all of it, in any number of processes
  bool marks_calls = false;      // it may put cudaProfilerStart and Stop around each case's call
  double start_seconds = 0;      // what a process costs whatever its cases, as the listing showed
};

// Measures one program of one kind.
class program_adapter {
 public:
  virtual ~program_adapter() = default;

  // Gives each case one result, whatever happens to the others. Only what turns out to be no case,
  // such as a banner in a listing or a kernel that is no longer launched, gets none.
  virtual void run_round(const program_round& round, std::vector<suite_case> cases) const = 0;

  // Gives nothing for a kind of program that has no footprints. Throws if none can be taken.
  virtual footprint_pass take_footprints(const program_round& /*untimed*/,
                                         const std::vector<suite_case>& /*cases*/) const {
    return {};
  }

  // Of all that a process does which runs only this case, for a tool whose calls are not marked.
  virtual footprint_pass take_footprint_alone(const program_round& /*untimed*/,
                                              const suite_case& /*entry*/) const {
    return {};
  }

  // Ends the processes that wait for a round which will not come.
  virtual void end_rounds() const {}

  // Adds what its command needs, besides the two files, to follow a plan.
  virtual void prepare_for_plan(process_request& /*request*/) const {}
};

struct case_listing {
  std::shared_ptr<const program_adapter> adapter;
  program_traits traits;
  std::vector<suite_case> cases;  // those for this device, without the program's prefix
  // Likewise, all that it would list if its arguments did not select; empty if they do not.
  std::vector<suite_case> unfiltered_cases;
  command_outcome trial;  // of a command: the run that showed its cases
  file_uses trial_uses;
};

// Finds out what kind of program this is, and which cases its arguments select. A command is run
// once for that, within the timeout. Throws if it is of no known kind.
case_listing list_cases(const benchmark_program& program, const device& target,
                        double timeout_seconds);

}  // namespace perfcheck
