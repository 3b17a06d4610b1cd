#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "app/project/config.hpp"
#include "baselines/git/repository.hpp"

namespace perfcheck {

// Where a command runs.
struct project {
  // The nearest folder of the repository that has a perfcheck.toml, else its root. Outside a
  // repository, the current folder.
  std::filesystem::path root;
  std::optional<repository> git;
  project_config config;
  std::filesystem::path database_path;
  std::optional<std::string> database_flag;  // as typed
};

// The text of the perfcheck.toml in `root`; empty if there is none.
std::string read_config_text(const std::filesystem::path& root);

// `database_flag` beats PERFCHECK_DB, which beats perfcheck.toml.
project open_project(const std::optional<std::string>& database_flag);

}  // namespace perfcheck
