#pragma once

#include <optional>
#include <string>
#include <vector>

#include "baselines/formats/foreign_results.hpp"
#include "baselines/model/import_warning.hpp"

namespace perfcheck {

// What the user says about other tools' files. It wins over what they say themselves.
struct import_keys {
  std::string commit = unspecified_key;
  bool is_commit_given = false;  // else it only stands in for a file that names none
  std::string branch = unspecified_key;
  std::optional<std::string> gpu;
  std::optional<std::string> driver;
  std::optional<std::string> card;
  std::optional<timestamp_us> date;
  std::string prefix;  // for the cases' names
};

struct foreign_file {
  std::string name;
  std::vector<foreign_round> rounds;
};

struct foreign_runs {
  std::vector<run_record> runs;
  std::vector<import_warning> warnings;
};

// Makes one run for each GPU model (and driver, card and commit, where files name several), with
// each file as a round. A run's id is a hash of its contents and keys: the files' names and order
// do not count, and nor does `now`, which dates a run that nothing else does.
foreign_runs runs_of_files(std::vector<foreign_file> files, const import_keys& keys,
                           timestamp_us now);

}  // namespace perfcheck
