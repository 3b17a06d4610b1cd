#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "baselines/model/run.hpp"
#include "harness/runner/suite.hpp"

namespace perfcheck {

struct measure_settings {
  double timeout_seconds = 60;  // for one case in one round
  std::uint32_t seed = 1;       // with a round's index, it decides the order of the cases
  bool takes_footprints = true;
  std::function<void(const std::string& case_name)> on_case;
  std::shared_ptr<short_round_terms> short_rounds = std::make_shared<short_round_terms>();
};

// One run in the making. The caller holds the device's `card_lock`.
class measurement {
 public:
  measurement(suite cases, device target, measure_settings settings);
  ~measurement();

  // Before any round: takes over the rounds of an unfinished run of the same code on this card, if
  // it had the same executables, workloads and selection. Returns whether it did.
  bool resume(const run_record& earlier);

  // Measures the named cases once, in a fresh process for each executable. Names that the suite
  // lacks, and cases that have failed, were skipped or have this round, are passed over. A case is
  // checked for correctness in its first round. After `interrupted_error`, what was finished is
  // kept.
  void measure_round(int index, const std::vector<std::string>& names);

  // As round 0, in which it also sees the files that each program uses. They are unknown for one
  // that writes where it must not.
  void measure_watched_round(const std::vector<std::string>& names);
  const std::vector<used_files>& watched_files() const;
  // Forgets that round of those of these cases whose times the watcher may have raised.
  void forget_watched_times(const std::vector<std::string>& names);

  // Gives the good cases so far their footprints, and returns the files that their programs use. A
  // program whose cases are all `settled` is not run, as the watched round has seen its files.
  std::vector<used_files> take_untimed_pass(const std::vector<std::string>& settled = {});

  // Those of these cases that are another tool's each get a process, and all that it does as their
  // footprint, in place of any other.
  void take_whole_footprints(const std::vector<std::string>& names);

  const std::vector<case_result>& cases() const;  // so far, by name
  work_times times() const;                       // of the rounds so far

  // The run so far, with a random id and all but the git keys, purpose and pairing filled in.
  run_record result(bool finished) const;

 private:
  struct state;
  std::unique_ptr<state> state_;
};

}  // namespace perfcheck
