#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "baselines/model/command_reading.hpp"
#include "baselines/model/policy.hpp"

namespace perfcheck {

constexpr const char* config_file_name = "perfcheck.toml";
constexpr const char* default_database = ".perfcheck/results.db";
constexpr std::size_t config_limit_bytes = std::size_t{16} << 20;
constexpr std::size_t most_commands = 1000;

struct configured_benchmark {
  std::filesystem::path path;  // relative to the project's root, unless absolute
  std::string prefix;          // put before each of its cases' names
  std::vector<std::string> arguments;

  // Of a `[[command]]`.
  std::optional<command_reading> reading;
  std::filesystem::path directory;
  std::map<std::string, std::string> environment;
  std::optional<double> timeout_seconds;
  std::vector<std::string> not_workload;

  bool operator==(const configured_benchmark&) const = default;
};

struct project_config {
  std::string build;                             // a shell command, run at the root
  std::vector<configured_benchmark> benchmarks;  // and then the commands
  std::vector<std::string> common_libraries;     // patterns of file names that both sides may load
  std::optional<std::filesystem::path> db;
  std::optional<int> rounds;
  std::optional<double> budget_seconds;
  std::optional<double> timeout_seconds;
  bool footprints = true;
  gate_policy policy;

  bool operator==(const project_config&) const = default;
};

// `source` names the text in error messages.
project_config parse_config(std::string_view text, const std::string& source);

}  // namespace perfcheck
