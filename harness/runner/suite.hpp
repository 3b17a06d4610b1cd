#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "baselines/model/run.hpp"
#include "harness/runner/device.hpp"

namespace perfcheck {

struct benchmark_program {
  std::filesystem::path path;       // absolute
  std::filesystem::path directory;  // where it is started
  std::string prefix;
  std::vector<std::string> arguments;
};

enum class program_kind { perfcheck, google_benchmark, nvbench };

struct suite_program {
  benchmark_program program;
  program_kind kind = program_kind::perfcheck;
  std::vector<std::filesystem::path> libraries;  // the shared ones that it loads, resolved
  bool can_pace = false;                         // its library paces samples and watches the card
};

struct suite_case {
  std::string name;         // as stored, with the program's prefix
  std::size_t program = 0;  // position in `suite::programs`
  // The arguments or the name by which the program knows it.
  std::vector<std::string> selector;
};

struct case_selection {
  std::string filter;  // a POSIX extended regular expression, searched for in the stored name
  shard_id shard;
};

// The cases that some executables offer for one device.
struct suite {
  std::vector<suite_program> programs;
  case_selection selection;
  std::vector<suite_case> cases;                // the selected ones, by name; there may be none
  std::vector<std::string> unselected;          // the others
  std::map<std::string, std::string> binaries;  // as in `run_details`
  bool filter_matched = false;                  // even if the shard then got none of those cases

  std::vector<std::string> case_names() const;
  // Whether a case comes from a perfcheck library from before samples were paced.
  bool has_unpaced_library() const;
};

// By name alone, so that a case stays in its shard when others come and go.
bool is_in_shard(const std::string& name, shard_id shard);

// Asks each executable for its cases. Throws if one is no benchmark or two share a case's name.
suite discover_suite(const std::vector<benchmark_program>& programs, const device& target,
                     const case_selection& selection);

}  // namespace perfcheck
