#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "baselines/model/command_reading.hpp"
#include "baselines/model/inputs.hpp"
#include "support/file_watch.hpp"

namespace perfcheck {

struct benchmark_program {
  std::filesystem::path path;       // absolute
  std::filesystem::path directory;  // where it is started
  std::string prefix;
  std::vector<std::string> arguments;
  std::map<std::string, std::string> environment;
  std::optional<double> timeout_seconds;   // in place of the run's
  std::optional<command_reading> reading;  // none for a program that lists its cases
  std::vector<std::string> not_workload;   // names of arguments and variables
  workload_parts workload;                 // as asked, before any path was moved into a checkout
  write_rule forbids_writing;              // while it is watched
  bool was_on_path = false;                // it was named without a folder, and found on PATH
  bool has_absolute_cwd = false;           // as perfcheck.toml gives it
};

// A name without a slash is a file in `folder` if there is one, and else is looked up on PATH.
benchmark_program program_named(const std::string& name, const std::filesystem::path& folder);

// What settings and notes call it.
std::string shown_name(const benchmark_program& program);

// Whether it is a well-known interpreter or launcher, which runs code that is given to it.
bool is_interpreter(const benchmark_program& program);

// The argument that gives it something to run, as `bench.py` or `-m bench` does for an interpreter.
std::optional<std::string> script_of(const benchmark_program& program);

// The file that is being measured: what an interpreter or a launcher is given, else the program.
std::filesystem::path subject_of(const benchmark_program& program);

struct used_files {
  benchmark_program program;
  file_uses uses;
  std::size_t position = 0;  // among its suite's programs
};

}  // namespace perfcheck
