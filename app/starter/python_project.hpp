#pragma once

#include <set>
#include <string>
#include <vector>

#include "app/project/project.hpp"

namespace perfcheck {

// What `init` finds in a project's Python files. Paths are relative to its root.
struct python_project {
  bool has_python = false;
  std::vector<std::string> scripts;  // that time something
  std::set<std::string> modules;     // those of them that have relative imports
  std::vector<std::string> tests;    // files and folders of tests that do
  std::string import_path;           // empty for a package that must be built
  std::string requirements;          // the arguments of `pip install`; empty if there are none
};

python_project look_for_python(const project& here);

std::string python_config(const python_project& found);

}  // namespace perfcheck
