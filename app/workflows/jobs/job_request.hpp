#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "baselines/model/timestamp.hpp"

namespace perfcheck {

using command_words = std::vector<std::string>;

inline command_words followed_by(command_words first, const command_words& more) {
  first.insert(first.end(), more.begin(), more.end());
  return first;
}

// Before any `--`, after which the words are a program's.
inline command_words with_flags(command_words command, const command_words& flags) {
  command.insert(std::ranges::find(command, "--"), flags.begin(), flags.end());
  return command;
}

// Empty text stands for what was not given.
struct job_request {
  std::string program;  // the perfcheck that takes the steps
  timestamp_us started = 0;
  std::filesystem::path output_folder = "perfcheck-results";
  std::string baseline;
  std::string database;
  std::string device;
  std::string gpu;
  std::string budget;
  int wait_seconds = 300;
  int profile_count = 3;
  command_words passed_on;  // what followed `--`

  int shard_count = 1;
  std::vector<command_words> groups;  // sbatch's options for each GPU model
  command_words cpu_options;
  command_words typed_flags;  // all before `--`, for the jobs on other nodes to read again
};

}  // namespace perfcheck
