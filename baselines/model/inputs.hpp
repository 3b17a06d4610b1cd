#pragma once

#include <map>
#include <string>
#include <vector>

namespace perfcheck {

// The question that a program is asked, as a short digest of each part by its name, such as
// `arguments` or `env SIZE`. The values may be secrets, and are kept nowhere.
using workload_parts = std::map<std::string, std::string>;

// A package, a library or a file that a program read, and that is no part of the commit.
struct dependency {
  std::string version;  // empty if it states none
  std::string digest;
  bool is_package = false;

  bool operator==(const dependency&) const = default;
};

// What answered: the files that some programs read or executed, less those that they wrote.
struct program_inputs {
  // The commands that had these inputs. None stands for the executables that list their cases.
  std::vector<std::string> commands;
  std::string checkout;  // a digest of the project's own files, and of what was built from them
  std::map<std::string, dependency> dependencies;  // by name

  bool operator==(const program_inputs&) const = default;
};

}  // namespace perfcheck
