#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/workflows/inputs/working_tree.hpp"

// A Python environment that has the project installed is part of the project's build. So each
// commit gets a counterpart: a virtual environment that sees all of the user's packages, with the
// project's own in front. What the commit's build installs goes there too.
namespace perfcheck {

class relocation;

struct python_environment {
  std::filesystem::path prefix;
  std::filesystem::path executable;  // with its links resolved
  std::string site_suffix;           // such as lib/python3.12/site-packages
  std::vector<std::filesystem::path> sites;
  path_set script_folders;
  bool is_on_path = false;
  bool is_behind_launcher = false;  // such as pyenv's, which costs time that a counterpart saves
};

// Those that lie in the tree, or that the project was installed into.
std::vector<python_environment> python_environments_of(const working_tree& tree);

// Changes when a counterpart would.
std::string describe(const python_environment& python);

void make_counterpart(const python_environment& python, const relocation& moved);

}  // namespace perfcheck
