#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "baselines/model/case_result.hpp"
#include "baselines/model/inputs.hpp"
#include "baselines/model/timestamp.hpp"

namespace perfcheck {

// The value of a key that nothing gave.
constexpr const char* unspecified_key = "unspecified";
// The driver of a run on the host, whose `gpu` is the CPU model and whose `card` is the host name.
constexpr const char* host_driver = "host";

enum class run_purpose { ordinary, paired, profiled };
constexpr auto names_of(run_purpose) { return std::array{"ordinary", "paired", "profiled"}; }

constexpr int most_shards = 10'000;
// Among a shard's settings: a digest of the times by which its job split the cases.
constexpr const char* shard_times_setting = "shard_times";

// Share `index` of `count`, from 1.
struct shard_id {
  int index = 1;
  int count = 1;

  bool operator==(const shard_id&) const = default;
};

// Ties the two runs of a paired measurement together. Rounds of equal index form a pair.
struct run_pairing {
  std::string id;
  bool is_baseline = false;
  std::string other_commit;

  bool operator==(const run_pairing&) const = default;
};

// What selects a run. Small, so that all of a database's can be listed.
struct run_header {
  std::string id;
  run_purpose purpose = run_purpose::ordinary;
  timestamp_us date = 0;
  std::string commit = unspecified_key;
  std::string branch = unspecified_key;
  bool dirty = false;
  std::string gpu = unspecified_key;
  std::string driver = unspecified_key;
  std::string card = unspecified_key;
  shard_id shard;
  std::string filter;  // what `--filter` kept; empty for everything
  bool finished = true;
  std::string disturbance;  // why the times cannot be trusted; empty if they can
  std::optional<run_pairing> pairing;

  bool operator==(const run_header&) const = default;
};

// The card's state at the end of a round. Any of NVML's queries may be unsupported.
struct round_conditions {
  int round = 0;
  std::optional<int> sm_clock_mhz;
  std::optional<int> memory_clock_mhz;
  std::optional<int> temperature_c;
  std::vector<std::string> throttle_reasons;

  bool operator==(const round_conditions&) const = default;
};

// The plain name of each pytest-benchmark test, by its full name, which has its file. Its case has
// the plain name unless another test shares that. Both start with the command's name or the prefix.
using test_names = std::map<std::string, std::string>;

struct run_details {
  // host, cpu, cuda_runtime, compiler and the like.
  std::map<std::string, std::string> environment;
  // How it was measured: rounds, seed, timeout.
  std::map<std::string, std::string> settings;
  // Hashes of the executables and the libraries they load, by file name.
  std::map<std::string, std::string> binaries;
  std::vector<std::string> planned_cases;
  // Cases that the executables have but that the filter or the shard left out.
  std::vector<std::string> unselected_cases;
  test_names tests;  // selected or not
  std::vector<round_conditions> conditions;
  std::vector<std::string> notes;
  double peak_bytes_per_second = 0;                 // of the card's memory; 0 if unknown
  std::map<std::string, workload_parts> workloads;  // by program
  std::vector<program_inputs> inputs;               // none if they are unknown
  // How the tree differed from the commit when the run ended: a digest of each changed file and of
  // each untracked source that was read, by its path.
  std::map<std::string, std::string> edits;

  bool operator==(const run_details&) const = default;
};

// A digest of the arguments that followed `--`, if any did.
constexpr const char* typed_arguments_setting = "typed_arguments";

struct run_record {
  run_header header;
  run_details details;
  std::vector<case_result> cases;  // by name, each once

  bool operator==(const run_record&) const = default;
};

}  // namespace perfcheck
